import type { Reknock } from "../contenders/reknock.ts";

/** Hands the worker the counts that readers have asked for, until it has caught up. Nothing else of its work is run. */
export async function runCounts({ cloud, worker }: Reknock): Promise<void> {
  const { bulk } = cloud.standIns.queues;
  for (let [message] = bulk.take(1); message; [message] = bulk.take(1)) {
    await worker.invoke({ Records: [bulk.recordOf(message)] });
    bulk.finish(message);
  }
}
