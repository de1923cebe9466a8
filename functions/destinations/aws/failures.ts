import { isThrottlingError } from "@smithy/core/retry";
import { type ErrorCode, type Failure, FINAL_CODES } from "../../model/outcome.ts";

const MAX_EXCERPT_LENGTH = 1024;

/** They name no request, since a subscription is written again whenever its last error differs. */
const MESSAGES = {
  role_refused:
    "The role could not be assumed: check its ARN, and the principal and external id that it trusts",
  role_unprotected: "Not sent: the role can be assumed without this tenant's external id",
  target_denied: "The role is not allowed to send to the target",
  target_missing: "The target does not exist",
  target_key: "The target's KMS key could not be used",
  target_throttled: "AWS is throttling the target",
  target_unavailable: "The target's AWS service failed, or gave no answer in time",
  too_large: "The event is too large for the target",
  event_refused: "The target cannot take this event's content",
} satisfies Partial<Record<ErrorCode, string>>;

type Code = keyof typeof MESSAGES;

/** An error of the SDK's, or one that AWS reported inside a 200. */
export interface AwsError {
  name: string;
  message?: string;
  $metadata?: { httpStatusCode?: number };
}

export function failure(code: Code, error?: AwsError): Failure {
  return {
    code,
    message: MESSAGES[code],
    responseBody: error && `${error.name}: ${error.message}`.slice(0, MAX_EXCERPT_LENGTH),
    isFinal: FINAL_CODES.includes(code) || undefined,
  };
}

export function isThrottled(error: AwsError): boolean {
  return /Throttl/.test(error.name) || isThrottlingError(error as Parameters<typeof isThrottlingError>[0]);
}

/** The session has ended early, as it does when its role is deleted. */
export function isSessionOver({ name }: AwsError): boolean {
  return /^(ExpiredToken|InvalidClientTokenId|UnrecognizedClient|InvalidSecurity)/.test(name);
}

function codeOf(error: AwsError): Code {
  const { name, message = "", $metadata } = error;
  if (isThrottled(error)) return "target_throttled";
  if (/^kms/i.test(name)) return "target_key";
  if (/^(AccessDenied|NotAuthorized)/.test(name))
    return / kms:/.test(message) ? "target_key" : "target_denied";
  if (isSessionOver(error)) return "role_refused";
  if (/QueueDoesNotExist|NonExistentQueue|ResourceNotFound|InvalidAccountId|InvalidAddress/.test(name))
    return "target_missing";
  // A queue's own limit, which may be as low as 1 KiB, has no error of its own.
  const speaksOfSize = /^(InvalidParameterValue|Validation)/.test(name) && /shorter than|size/i.test(message);
  if (speaksOfSize || $metadata?.httpStatusCode === 413) return "too_large";
  return /^(InvalidMessageContents|MalformedDetail)/.test(name) ? "event_refused" : "target_unavailable";
}

/** What a queue's or a bus's error means. */
export function targetFailure(error: AwsError): Failure {
  return failure(codeOf(error), error);
}
