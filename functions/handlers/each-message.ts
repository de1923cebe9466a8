import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import type { Invocation } from "./invocation.ts";

/**
 * Handles a batch side by side, so one slow message delays no other. SQS brings back those that failed. The messages
 * of one group go one after another, and when one fails the rest go back with it, untried, so that none overtakes it.
 */
export async function eachMessage(
  call: Invocation,
  { Records }: SQSEvent,
  handle: (record: SQSRecord) => Promise<unknown>,
  groupOf: (record: SQSRecord) => string | undefined = () => undefined,
): Promise<SQSBatchResponse> {
  const lastOf = new Map<string | SQSRecord, Promise<boolean>>();
  async function after(earlier: Promise<boolean> | undefined, record: SQSRecord): Promise<boolean> {
    if (earlier && !(await earlier)) return false;
    try {
      await handle(record);
      return true;
    } catch (error) {
      call.telemetry.fault("message", error);
      return false;
    }
  }
  const handled = await Promise.all(
    Records.map((record) => {
      const group = groupOf(record) ?? record;
      const handling = after(lastOf.get(group), record);
      lastOf.set(group, handling);
      return handling;
    }),
  );
  const failed = Records.filter((_, index) => !handled[index]);
  return { batchItemFailures: failed.map(({ messageId }) => ({ itemIdentifier: messageId })) };
}
