import { JOB_KEPT_MS, type Job } from "../model/job.ts";
import { isOpen, type Webhook } from "../model/webhook.ts";
import { fieldsOf } from "./items.ts";
import { keys } from "./keys.ts";
import { reviseTogether } from "./revise-together.ts";
import type { Table } from "./table.ts";

/*
 * How a recover job's replays stand. Each may be noted twice, or late, so they are named rather than counted. An item
 * has those made in one quarter of a second, each by the random end of its id.
 */
const TIME_DIGITS = 9;
const NAME_DIGITS = 10;

export type JobResults = Record<"waiting" | "delivered" | "failed", number>;

type ResultsItem = Record<keyof JobResults, string[]> & { expiresAt: number; rev?: string };

/** Does nothing for a webhook that no job made. */
export async function noteJobResult(table: Table, webhook: Webhook, now: number): Promise<void> {
  const { tenantId, id, state, job } = webhook;
  if (job === undefined) return;
  const result = isOpen(webhook) ? "waiting" : state.kind === "sent" ? "delivered" : "failed";
  const name = id.slice(-NAME_DIGITS);
  const key = keys.jobResults(tenantId, job, id.slice(0, TIME_DIGITS));
  const blank = { waiting: [], delivered: [], failed: [], expiresAt: now + 2 * JOB_KEPT_MS };
  await reviseTogether<ResultsItem>(table, key, blank, (results) => {
    if ([...results.delivered, ...results.failed, ...results[result]].includes(name)) return results;
    return {
      ...results,
      waiting: results.waiting.filter((other) => other !== name),
      [result]: [...results[result], name],
    };
  });
}

export async function countJobResults(table: Table, { tenantId, key }: Job): Promise<JobResults> {
  const { pk, sk } = keys.jobResults(tenantId, key, "");
  const counts = { waiting: 0, delivered: 0, failed: 0 };
  for await (const item of table.query({ partition: pk, from: sk, to: `${sk}~`, pageSize: 500 })) {
    const results = fieldsOf<ResultsItem>(item);
    for (const result of ["waiting", "delivered", "failed"] as const)
      counts[result] += results[result].length;
  }
  return counts;
}
