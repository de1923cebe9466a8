import { SECOND_MS } from "../model/time.ts";
import type { HistoryContext } from "./context.ts";
import { askForCount } from "./count-timer.ts";

/** Left for the page of rows that the totals go with. */
const RESERVE_MS = 8 * SECOND_MS;

export class OutOfTime extends Error {}

export function checkTime(call: HistoryContext): void {
  if (call.timeLeftMs() < RESERVE_MS) throw new OutOfTime("The count did not catch up in time");
}

/** Resolves to undefined if there was too much to count in this invocation, and has the worker go on with it. */
export async function unlessOutOfTime<T>(
  call: HistoryContext,
  tenantId: string,
  counting: Promise<T>,
): Promise<T | undefined> {
  try {
    return await counting;
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    await askForCount(call, tenantId);
    return undefined;
  }
}
