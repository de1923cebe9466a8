import type { Job } from "../model/job.ts";
import { EVERYTHING } from "./expressions.ts";
import { fieldsOf, type Item } from "./items.ts";
import { duePartition, keys } from "./keys.ts";
import { swap } from "./revisions.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

/** Format 1 paced a job with `stepSize` and `setbacks`, and named its queue in `lane`. */
function fromItem({ space, stepSize, setbacks, lane, ...item }: Item): Job {
  return fieldsOf<Job>({ ...item, tenantId: space });
}

export async function readJob(table: Table, tenantId: string, key: string): Promise<Job | undefined> {
  const item = await table.get(keys.job(tenantId, key));
  return item && fromItem(item);
}

export function saveJob(table: Table, job: Job): Promise<Job | undefined> {
  const due_pk = job.dueAt === undefined ? undefined : duePartition(job.key);
  return swap(table, job, ({ tenantId: space, ...next }) => ({
    ...next,
    space,
    ...keys.job(job.tenantId, job.key),
    due_pk,
  }));
}

export function removeJob(table: Table, job: Job): Promise<undefined> {
  return table.discard(keys.job(job.tenantId, job.key));
}

/** A tenant's recover jobs, expired ones included, newest first. */
export async function listRecoverJobs(
  table: Table,
  tenantId: string,
  subscriptionKey?: string,
): Promise<Job[]> {
  const query = {
    partition: keys.job(tenantId, "").pk,
    ...EVERYTHING,
    where: { kind: "recover", subscriptionKey },
    pageSize: 500,
  };
  return (await take(table.query(query))).map(fromItem).sort((a, b) => b.createdAt - a.createdAt);
}
