import { isAwsType } from "../functions/model/destination.ts";
import type { Attempt, Endpoint } from "./api.ts";
import { isLapse } from "./text/explain.ts";

/** A queue and an event bus are spoken of alike. */
export type Family = "http" | "poll" | "aws";

export const familyOf = (type?: string): Family =>
  isAwsType(type) ? "aws" : type === "poll" ? "poll" : "http";

/** Its URL, or its target's ARN. Empty if it is polled. */
export const addressOf = ({ url, target_arn }: Endpoint): string => target_arn ?? url;

/** An attempt outlasts its endpoint, and the oldest have no `url` either. */
export function familyOfAttempt({ url, error, response_status }: Attempt): Family {
  if (url) return url.startsWith("arn:") ? "aws" : "http";
  return (error ? isLapse(error) : !response_status) ? "poll" : "http";
}
