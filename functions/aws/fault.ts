import { isThrottlingError, isTransientError } from "@smithy/core/retry";

/** An AWS service did not do what was asked. The same request may well succeed later. */
export class Unavailable extends Error {
  override name = "Unavailable";
}

/** An AWS service refused, and will again until someone mends the request, a permission or the resource. */
export class Refused extends Error {
  override name = "Refused";
}

export type SdkError = Parameters<typeof isTransientError>[0];

function isPermanent(error: SdkError): boolean {
  const status = error.$metadata?.httpStatusCode ?? 0;
  return status >= 400 && status < 500 && !isThrottlingError(error) && !isTransientError(error);
}

export async function callAws<T>(operation: string, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (thrown) {
    const cause = thrown instanceof Error ? thrown : new Error(String(thrown));
    const Fault = isPermanent(cause as SdkError) ? Refused : Unavailable;
    throw new Fault(`${operation} failed: ${cause.name}`, { cause });
  }
}

/** The name of the AWS error behind a fault, such as `ConditionalCheckFailedException`. */
export function awsErrorName(error: unknown): string | undefined {
  const fromAws = error instanceof Unavailable || error instanceof Refused;
  return fromAws && error.cause instanceof Error ? error.cause.name : undefined;
}
