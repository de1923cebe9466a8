import { together } from "../async/together.ts";
import { cellsFor, countsBySubscription, noCounts, openOf, splitCellName, totalOf } from "../model/tally.ts";
import { isExpired } from "../model/webhook.ts";
import { FAILED_GROUPS, OPEN_GROUPS, scanUnsent } from "../store/unsent.ts";
import type { HistoryContext } from "./context.ts";
import { checkTime } from "./count.ts";
import { type CountedSpan, SLICE_ROWS } from "./spans.ts";

/** A webhook that is not in the state index has been sent. `run` is adjacent spans, oldest first. */
async function refreshRun(
  call: HistoryContext,
  tenantId: string,
  run: CountedSpan[],
  subscriptionKey: string | undefined,
): Promise<void> {
  const open = new Set<string>();
  for (const { tally } of run) {
    for (const [key, counts] of countsBySubscription(tally, { subscriptionKey }))
      if (openOf(counts) > 0) open.add(key);
  }
  for (const { tally } of run) {
    for (const cells of [tally.byType, tally.byHour]) {
      for (const [name, counts] of cells) {
        if (open.has(splitCellName(name)[0])) cells.set(name, { ...noCounts(), sent: totalOf(counts) });
      }
    }
  }
  const range = { from: run[0]?.from ?? "", to: run.at(-1)?.to ?? "" };
  const groups = [...OPEN_GROUPS, ...FAILED_GROUPS];
  const scan = { tenantId, subscriptionKeys: [...open], groups, range, expect: 4 * SLICE_ROWS };
  let index = 0;
  let lastId = "";
  for await (const row of scanUnsent(call.table, scan)) {
    // A lagging index can show one webhook in two places.
    if (row.id === lastId || isExpired(row, call.clock.now())) continue;
    lastId = row.id;
    while (row.id >= (run[index]?.to ?? "~")) index++;
    const span = run[index];
    for (const cell of span ? cellsFor(span.tally, row) : []) {
      cell.sent--;
      cell[row.status]++;
    }
    checkTime(call);
  }
}

/** Brings up to date, in place, the statuses in stored tallies that were counted with webhooks still open. */
export async function refreshStatuses(
  call: HistoryContext,
  tenantId: string,
  spans: CountedSpan[],
  subscriptionKey: string | undefined,
): Promise<CountedSpan[]> {
  const runs: CountedSpan[][] = [];
  for (const span of spans) {
    if (span.current || span.tally.recountAt === undefined) continue;
    const run = runs.at(-1);
    if (run?.at(-1)?.to === span.from) run.push(span);
    else runs.push([span]);
  }
  await together(runs.map((run) => refreshRun(call, tenantId, run, subscriptionKey)));
  return spans;
}
