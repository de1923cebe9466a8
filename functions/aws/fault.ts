/** An AWS service did not do what was asked. The same request may well succeed later. */
export class Unavailable extends Error {
  override name = "Unavailable";
}

export async function callAws<T>(operation: string, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    throw new Unavailable(`${operation} failed: ${cause instanceof Error ? cause.name : "unknown"}`, {
      cause,
    });
  }
}

/** The name of the AWS error behind a fault, such as `ConditionalCheckFailedException`. */
export function awsErrorName(error: unknown): string | undefined {
  return error instanceof Unavailable && error.cause instanceof Error ? error.cause.name : undefined;
}
