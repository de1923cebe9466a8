import * as z from "zod";

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** A record that sees every name. zod's own passes over `__proto__` in silence. */
export function entriesOf<Value extends z.ZodType>(
  value: Value,
): z.ZodType<[string, z.output<Value>][], Record<string, z.input<Value>>> {
  const guard = (input: Record<string, z.input<Value>>, context: z.RefinementCtx): unknown => {
    if (Object.hasOwn(Object(input), "__proto__"))
      context.addIssue({ code: "custom", path: ["__proto__"], message: "is not allowed as a name" });
    return input;
  };
  return z.preprocess(guard, z.record(z.string(), value)).transform((record) => Object.entries(record));
}
