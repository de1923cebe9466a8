import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import type { Invocation } from "./invocation.ts";

/** Handles a batch side by side, so one slow message delays no other. SQS brings back those that failed. */
export async function eachMessage(
  call: Invocation,
  { Records }: SQSEvent,
  handle: (record: SQSRecord) => Promise<unknown>,
): Promise<SQSBatchResponse> {
  const failures = await Promise.all(
    Records.map(async (record) => {
      try {
        await handle(record);
        return [];
      } catch (error) {
        call.telemetry.fault("message", error);
        return [{ itemIdentifier: record.messageId }];
      }
    }),
  );
  return { batchItemFailures: failures.flat() };
}
