import { AWS_TYPES, type SubscriptionType, typeOf } from "../model/destination.ts";
import type { FieldError } from "../requests/errors.ts";
import type { Options } from "../subscriptions/settings.ts";
import type { SettingsRequest } from "./schemas/subscriptions.ts";

type Fields = Partial<SettingsRequest>;

const PUSHED = ["http", ...AWS_TYPES] as const;

/** The settings that only some types have. */
const TYPES_WITH: { [Field in keyof Fields]: readonly SubscriptionType[] } = {
  url: ["http"],
  headers: ["http"],
  tls: ["http"],
  oauth2: ["http"],
  target_arn: AWS_TYPES,
  role_arn: AWS_TYPES,
  retry_policy: PUSHED,
  timeout_seconds: PUSHED,
  rate_limit: PUSHED,
  max_concurrency: PUSHED,
  catch_up: PUSHED,
  idle_timeout_seconds: ["poll"],
};

/** Null and no headers ask for nothing, so any type may be given them. */
function asksForSomething(field: string, value: unknown): boolean {
  return field === "headers"
    ? Array.isArray(value) && value.length > 0
    : value !== undefined && value !== null;
}

/** The subscription's type, the fields that apply to it, and an error for each of the others. */
export function checkType(
  given: Fields,
  present?: Options,
): { type: SubscriptionType; fields: Fields; errors: FieldError[] } {
  const type = present ? typeOf(present) : (given.type ?? "http");
  const errors: FieldError[] = [];
  if (given.type && given.type !== type)
    errors.push({ field: "type", message: `cannot change from ${type}; create another subscription` });

  const fields: Record<string, unknown> = { ...given };
  for (const [field, types] of Object.entries(TYPES_WITH)) {
    if (types.includes(type)) continue;
    if (asksForSomething(field, fields[field]))
      errors.push({ field, message: `is not for type ${type}, only for ${types.join(", ")}` });
    fields[field] = undefined;
  }
  return { type, fields, errors };
}
