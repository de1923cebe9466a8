import { MINUTE_MS } from "../../functions/model/time.ts";
import { startReknock } from "../contenders/reknock.ts";
import { seedBacklog } from "../flow/backlog.ts";
import { until, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { TIGHT_HEAP } from "../history/survey.ts";
import { mb, number, type Report, ratio, seconds } from "../report.ts";

const MOST_GROWTH = 1.25;

/** The worker's memory while one endpoint's queue drains. */
export function backlog(receiver: Receiver, webhooks = 100_000): Promise<Report> {
  return using(startReknock(undefined, TIGHT_HEAP), async (reknock) => {
    const setStatus = await seedBacklog(reknock, "acme", receiver.endpoint("healthy", "healthy"), webhooks);
    const delivered = new Set<string>();
    receiver.watch(({ webhookKey }) => delivered.add(webhookKey));
    reknock.runWorker();
    const start = performance.now();
    await setStatus("ACTIVE");
    const rows: string[][] = [];
    const peaks: number[] = [];
    for (const count of [webhooks / 10, webhooks / 2, webhooks]) {
      await until("the backlog", () => delivered.size >= count, 20 * MINUTE_MS);
      const [tookMs, twice] = [performance.now() - start, receiver.arrivals - delivered.size];
      const { cpuMs, peakMb } = await reknock.worker.usage();
      peaks.push(peakMb);
      rows.push([number(count), seconds(tookMs), seconds(cpuMs), mb(peakMb), number(twice)]);
    }
    const growth = Math.max(...peaks) / Math.min(...peaks);
    const head = ["Delivered", "Time", "The worker's CPU time", "Its peak memory", "Sent twice"];
    return {
      tables: [{ id: "backlog", title: `A backlog of ${number(webhooks)}`, head, rows }],
      targets: [
        {
          measure: `The worker's memory through a backlog of ${number(webhooks)}, against its first tenth`,
          wanted: `at most ${MOST_GROWTH}×`,
          measured: `${ratio(growth)} (${mb(Math.max(...peaks))})`,
          met: growth <= MOST_GROWTH,
        },
      ],
    };
  });
}
