import { MINUTE_MS } from "../../functions/model/time.ts";
import { park } from "../../functions/model/webhook.ts";
import { startReknock } from "../contenders/reknock.ts";
import { until, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { seed, TENANT } from "../history/seed.ts";
import { TIGHT_HEAP } from "../history/survey.ts";
import { mb, number, type Report } from "../report.ts";

const HELD = 100_000;
const MILESTONES = [10_000, 50_000, HELD];

/** A disabled subscription with a backlog turns ACTIVE. */
export function release(receiver: Receiver): Promise<Report> {
  return using(startReknock(undefined, TIGHT_HEAP), async (reknock) => {
    const key = await reknock.subscribe(TENANT, receiver.endpoint("healthy", "healthy"));
    const setStatus = (status: string): Promise<unknown> =>
      reknock.admin("PATCH", `/v1/webhook-subscriptions/${key}?tenant_key=${TENANT}`, { status });
    await setStatus("DISABLED");
    await seed(reknock, {
      subscriptionKeys: [key],
      webhooks: HELD,
      webhooksADay: HELD,
      fate: (webhook, { at }) => park(webhook, at),
    });

    const delivered = new Set<string>();
    receiver.watch(({ id }) => delivered.add(id));
    reknock.runWorker();
    const start = performance.now();
    await setStatus("ACTIVE");
    const rows: string[][] = [];
    for (const count of MILESTONES) {
      await until("the release", () => delivered.size >= count, 20 * MINUTE_MS);
      const seconds = (performance.now() - start) / 1000;
      const { cpuMs, peakMb } = await reknock.worker.usage();
      const twice = receiver.arrivals - delivered.size;
      rows.push([
        number(count),
        `${number(seconds)} s`,
        `${number(cpuMs / 1000)} s`,
        mb(peakMb),
        number(twice),
      ]);
    }
    const head = ["Delivered", "Time", "The worker's CPU time", "Its peak memory", "Sent twice"];
    return {
      tables: [{ id: "release", title: `Releasing ${number(HELD)} held webhooks`, head, rows }],
      targets: [],
    };
  });
}
