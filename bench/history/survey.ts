import type { SweepResult } from "../../functions/dispatch/sweep.ts";
import { DAY_MS, formatTime, MINUTE_MS } from "../../functions/model/time.ts";
import { callApi } from "../contenders/contender.ts";
import { ADMIN_TOKEN, type Reknock, startReknock } from "../contenders/reknock.ts";
import { difference, Meter } from "../cost/meter.ts";
import { CLI, runNode, serve } from "../harness/cli.ts";
import { median, timed, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { runCounts } from "./count.ts";
import { TENANT, TYPES } from "./seed.ts";
import { OVERDUE, seedSteadyHistory } from "./steady.ts";

/** With a small young generation, the peak shows what is kept rather than how long V8 put off collecting. */
export const TIGHT_HEAP = ["--max-semi-space-size=1"];

export interface Reading {
  name: string;
  /** `bounded` must read at most twice as much of ten times the history. */
  budget?: "bounded" | "constant";
  ms: number;
  readUnits: number;
}

export interface Survey {
  readings: Reading[];
  peaksMb: Record<string, number>;
}

interface Page {
  data: unknown[];
  pagination: { total_pages: number | null; total_rows: number | null };
}

function filtersFor(subscriptionKey: string, now: number): Record<string, string> {
  const daysAgo = (days: number): string => formatTime(now - days * DAY_MS);
  return {
    "no filter": "",
    "`status=sent`": "status=sent",
    "`status=failed`": "status=failed",
    "`status=pending_shipment`": "status=pending_shipment",
    "`status=on_queue`": "status=on_queue",
    "a common `event_type`": `event_type=${TYPES.common}`,
    "a rare `event_type`": `event_type=${TYPES.rare}`,
    "a rare `event_type`, 10 to a page": `event_type=${TYPES.rare}&page_size=10`,
    "`subscription_key`": `subscription_key=${subscriptionKey}`,
    "`created_after` and `created_before`": `created_after=${daysAgo(1.5)}&created_before=${daysAgo(0.5)}`,
  };
}

export function expectCount(what: string, found: unknown, wanted: number): void {
  if (found !== wanted) throw new Error(`${what}: ${found} instead of ${wanted}`);
}

async function run(reknock: Reknock, receiver: Receiver, webhooks: number): Promise<Survey> {
  const [failing = ""] = await seedSteadyHistory(reknock, receiver.endpoint("healthy", "healthy"), webhooks);
  const meter = new Meter(reknock.cloud);
  const api = reknock.startApi();
  const readings: Reading[] = [];
  async function read(
    reading: Pick<Reading, "name" | "budget">,
    work: () => Promise<unknown>,
    repeats = 1,
  ): Promise<void> {
    const before = meter.read();
    const ms = median(await times(repeats, () => timed(work)));
    readings.push({ ...reading, ms, readUnits: difference(meter.read(), before).readUnits / repeats });
  }
  async function get<Answer>(path: string, query = ""): Promise<Answer> {
    const request = { method: "GET", path: `${path}?tenant_key=${TENANT}&${query}` };
    return JSON.parse((await callApi(api, ADMIN_TOKEN, request)).result.body ?? "");
  }
  const list = (query: string): Promise<Page> => get("/v1/webhooks", query);

  await read({ name: "A total, before anything has been counted" }, async () =>
    expectCount("total_rows", (await list("page_size=1")).pagination.total_rows, webhooks),
  );
  await read({ name: "The worker's count, made once" }, () => runCounts(reknock));
  for (const [name, query] of Object.entries(filtersFor(failing, reknock.cloud.clock.now()))) {
    const pages = (await list(query)).pagination.total_pages ?? 0;
    await read({ name: `First page, ${name}`, budget: "bounded" }, () => list(query), 3);
    if (/no filter|sent|failed|subscription/.test(name))
      await read({ name: `Deep page, ${name}` }, () => list(`${query}&page=${Math.ceil(pages * 0.9)}`), 3);
  }
  await read({ name: "`/v1/stats`", budget: "bounded" }, () => get("/v1/stats"), 3);

  let cliMb = 0;
  await read({ name: "`reknock export`, every row" }, () =>
    using(serve(api), async ({ url }) => {
      const env = { REKNOCK_URL: url, REKNOCK_TOKEN: ADMIN_TOKEN };
      const { lines, peakMb } = await runNode([...TIGHT_HEAP, CLI, "export", "--tenant", TENANT], env);
      expectCount("Exported rows", lines, webhooks);
      cliMb = peakMb;
    }),
  );

  const sweeper = reknock.start("sweeper");
  await sweeper.usage();
  const sweep = async (): Promise<void> =>
    expectCount("Swept", (await sweeper.invoke<SweepResult>()).result.armed, OVERDUE);
  await read({ name: `A sweep with ${OVERDUE} due`, budget: "constant" }, sweep, 3);

  for (const queue of Object.values(reknock.cloud.standIns.queues)) queue.purge();
  reknock.runWorker();
  await read({ name: "Recover the dead letters, 1 row in 100" }, async () => {
    const before = receiver.arrivals;
    const path = `/v1/webhook-subscriptions/${failing}/recover?tenant_key=${TENANT}`;
    await reknock.admin("POST", path, { since: "2020-01-01" });
    await reknock.cloud.advance(MINUTE_MS);
    expectCount("Recovered", receiver.arrivals - before, webhooks / 100);
  });

  const peakOf = async (hosted: Reknock["api"]): Promise<number> => (await hosted.usage()).peakMb;
  return {
    readings,
    peaksMb: {
      "API (lists, stats, export)": await peakOf(api),
      "CLI (export)": cliMb,
      Sweeper: await peakOf(sweeper),
      "Worker (count, recover)": await peakOf(reknock.worker),
    },
  };
}

export function survey(receiver: Receiver, webhooks: number): Promise<Survey> {
  return using(startReknock(undefined, TIGHT_HEAP), (reknock) => run(reknock, receiver, webhooks));
}
