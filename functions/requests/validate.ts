import type * as z from "zod";
import { type FieldError, invalid, refusal } from "./errors.ts";

const TYPE_NAMES: Record<string, string> = {
  int: "a whole number",
  array: "an array",
  object: "an object",
  record: "an object",
  boolean: "true or false",
};

/** Messages complete a sentence that begins with the field's name. None quotes the value, which may be secret. */
function describe(issue: z.core.$ZodRawIssue): string {
  const unit = { string: " characters", array: " items" }[String(issue.origin)];
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "is required"
        : `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case "too_small":
      return unit
        ? `must have at least ${issue.minimum}${issue.minimum === 1 ? unit.slice(0, -1) : unit}`
        : `must be at least ${issue.minimum}`;
    case "too_big":
      return unit ? `must have at most ${issue.maximum}${unit}` : `must be at most ${issue.maximum}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    default:
      return "is not valid";
  }
}

function fieldErrors(issue: z.core.$ZodIssue, whole: string): FieldError[] {
  const name = (...more: string[]): string => [...issue.path, ...more].join(".") || whole;
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => ({ field: name(key), message: "is not a known field" }));
  return [{ field: name(), message: issue.message }];
}

export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  whole = "body",
): z.output<Schema> {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return result.data;
  throw refusal(
    "invalid",
    result.error.issues.flatMap((issue) => fieldErrors(issue, whole)),
  );
}

const MAX_VALUES = 5000;

/** zod reports every fault that it finds, which for 2 MiB of them would take seconds and hundreds of megabytes. */
export function refuseSprawl(body: unknown): unknown {
  let left = MAX_VALUES;
  for (const [field, member] of Object.entries(
    typeof body === "object" && !Array.isArray(body) ? { ...body } : {},
  )) {
    const pending: unknown[] = [member];
    while (pending.length > 0) {
      const value = pending.pop();
      const children = typeof value === "object" && value !== null ? Object.values(value) : [];
      left -= children.length;
      if (left < 0) throw invalid(field, "has far too many values");
      pending.push(...children);
    }
  }
  return body;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    if (text.trim() === "") throw invalid("body", "is empty; it must be a JSON object");
    throw invalid(
      "body",
      position ? `is not valid JSON at character ${Number(position) + 1}` : "is not valid JSON",
    );
  }
}
