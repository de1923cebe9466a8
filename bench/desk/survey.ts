import type { Browser, Page } from "playwright-core";
import { DAY_MS, SECOND_MS } from "../../functions/model/time.ts";
import { ADMIN_TOKEN, type Reknock, startReknock } from "../contenders/reknock.ts";
import { difference, Meter } from "../cost/meter.ts";
import { CLI, runNode, serve } from "../harness/cli.ts";
import { publisher } from "../harness/events.ts";
import { timed, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { runCounts } from "../history/count.ts";
import { ended, seed, TENANT } from "../history/seed.ts";
import { expectCount, TIGHT_HEAP } from "../history/survey.ts";
import { type Desk, finished, QUESTIONS, REFERENCE_EVERY, WAYS } from "./questions.ts";

export interface DeskSurvey {
  /** For each question, a time for each way. */
  answers: { question: string; readUnits: number; ms: number[] }[];
  cancellation: { ms: number; readUnits: number; writeUnits: number; peakMb: number };
}

/** Without it, a long job's peak shows how much garbage V8 lets pile up. Anything that grew would not fit. */
const SMALL_OLD_SPACE = "--max-old-space-size=64";

/** Every webhook of the tenant is waiting for its retry, at an endpoint that is failing. */
async function prepare(reknock: Reknock, receiver: Receiver, webhooks: number): Promise<Desk["toRecover"]> {
  const load = async (tenantKey: string, url: string, count: number, policy: number[]): Promise<string> => {
    const key = await reknock.subscribe(tenantKey, url);
    await seed(reknock, {
      tenantKey,
      subscriptionKeys: [key],
      webhooks: count,
      webhooksADay: webhooks * 4,
      referenceEvery: REFERENCE_EVERY,
      fate: (webhook, { at }) => ended(webhook, at, policy),
    });
    return key;
  };
  await load(TENANT, receiver.endpoint("dead", "dead"), webhooks, [(2 * DAY_MS) / SECOND_MS]);
  const healthy = receiver.endpoint("healthy", "healthy");
  const toRecover = { API: "", CLI: "", Browser: "" };
  for (const way of WAYS) toRecover[way] = await load(way, healthy, webhooks / 100, []);

  const { path, body } = publisher(TENANT)();
  await reknock.publish({ path, body: body.replace("evt_", "live_") });
  // The history is counted once, which the history section times.
  await reknock.admin("GET", `/v1/webhooks?tenant_key=${TENANT}`);
  await runCounts(reknock);
  reknock.runWorker();
  return toRecover;
}

async function run(
  reknock: Reknock,
  url: string,
  browser: Browser,
  toRecover: Desk["toRecover"],
  webhooks: number,
): Promise<DeskSurvey> {
  const { admin } = reknock;
  const { token } = await admin<{ token: string }>("POST", "/v1/console-links", {});
  const meter = new Meter(reknock.cloud);
  const answers: DeskSurvey["answers"] = [];
  for (const [question, ask] of Object.entries(QUESTIONS)) {
    let readUnits = 0;
    const ms = await times(WAYS.length, (index) =>
      using(browser.newPage(), async (page) => {
        const way = WAYS[index] ?? "API";
        const open = async (route: string, tenant?: string): Promise<Page> => {
          page.setDefaultTimeout(120 * SECOND_MS);
          await page.goto(
            `${url}/console${tenant ? `?tenant=${tenant}` : ""}#${new URLSearchParams({ token, page: route })}`,
          );
          return page;
        };
        const cli: Desk["cli"] = (...args) =>
          runNode([CLI, ...args], { REKNOCK_URL: url, REKNOCK_TOKEN: ADMIN_TOKEN });
        await reknock.settled();
        const before = meter.read();
        const took = await timed(() => ask[way]({ admin, cli, open, toRecover }));
        if (way === "API") readUnits = difference(meter.read(), before).readUnits;
        return took;
      }),
    );
    answers.push({ question, readUnits, ms });
  }

  const before = meter.read();
  const ms = await timed(async () => {
    const selector = { tenant_key: TENANT, created_after: "2020-01-01" };
    const job = await finished(admin, await admin("POST", "/v1/cancellations", selector));
    // One was published live, and each way has erased one.
    expectCount("Cancelled", job.cancelled, webhooks + 1 - WAYS.length);
  });
  const { readUnits, writeUnits } = difference(meter.read(), before);
  return {
    answers,
    cancellation: { ms, readUnits, writeUnits, peakMb: (await reknock.worker.usage()).peakMb },
  };
}

export function surveyDesk(receiver: Receiver, browser: Browser, webhooks: number): Promise<DeskSurvey> {
  return using(startReknock(undefined, [...TIGHT_HEAP, SMALL_OLD_SPACE]), async (reknock) => {
    const toRecover = await prepare(reknock, receiver, webhooks);
    return using(serve(reknock.api), ({ url }) => run(reknock, url, browser, toRecover, webhooks));
  });
}
