import type * as z from "zod";
import { type FieldError, invalid, refusal } from "./errors.ts";
import { repeatedMember, withIdsAsText } from "./raw-json.ts";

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

function errorsOf(error: z.ZodError, whole: string): FieldError[] {
  return error.issues.flatMap((issue) => fieldErrors(issue, whole));
}

export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  whole = "body",
): z.output<Schema> {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return result.data;
  throw refusal("invalid", errorsOf(result.error, whole));
}

/** Like `validate`, but a refusal also has what `check` finds wrong with the fields that are well formed. */
export async function validateFully<Schema extends z.ZodObject>(
  schema: Schema,
  body: unknown,
  check: (fields: Partial<z.output<Schema>>) => FieldError[] | Promise<FieldError[]>,
): Promise<z.output<Schema>> {
  const result = schema.safeParse(body, { error: describe });
  if (result.success) return result.data;
  const fields = Object.entries(schema.shape).map(([name, field]) => [
    name,
    field.safeParse(Object(body)[name]).data,
  ]);
  throw refusal("invalid", [...errorsOf(result.error, "body"), ...(await check(Object.fromEntries(fields)))]);
}

const MAX_VALUES = 5000;

/** zod reports every fault that it finds, which for 2 MiB of them would take seconds and hundreds of megabytes. */
function refuseSprawl(body: unknown): void {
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

/** The body of any request but a publish. None at all is an empty object. */
export function parseSettings(text: string): unknown {
  const body = text.trim() === "" ? {} : parseJson(text);
  refuseSprawl(body);
  const repeated = repeatedMember(text);
  if (repeated !== undefined) throw invalid(repeated, "is given twice");
  return withIdsAsText(text, body);
}
