import type { DispatchContext } from "../dispatch/context.ts";
import { idAfter } from "../model/ids.ts";
import type { Job } from "../model/job.ts";
import { take } from "../store/streams.ts";
import { scanUnsent, type UnsentGroup } from "../store/unsent.ts";

/** The ids for a job's next step, oldest first, and the cursor that follows them unless they are the last. */
export async function nextCandidates(
  call: DispatchContext,
  job: Pick<Job, "tenantId" | "subscriptionKey" | "range" | "cursor">,
  groups: readonly UnsentGroup[],
  count: number,
): Promise<{ ids: string[]; cursor?: string }> {
  const range = { from: job.cursor ?? job.range.from, to: job.range.to };
  const scan = {
    tenantId: job.tenantId,
    subscriptionKeys: [job.subscriptionKey],
    groups,
    range,
    expect: count,
  };
  const ids = (await take(scanUnsent(call.table, scan), count)).map((row) => row.id);
  const last = ids[count - 1];
  // A lagging index can show one webhook in two places.
  return { ids: [...new Set(ids)], cursor: last && idAfter(last) };
}
