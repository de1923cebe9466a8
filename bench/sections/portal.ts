import type { Browser } from "playwright-core";
import { MAX_EVENT_DATA_BYTES } from "../../functions/model/event.ts";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import { findChromium } from "../harness/browser.ts";
import { serve } from "../harness/cli.ts";
import { using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { medianVisit, portalLink, type Visit, watchFor } from "../harness/visit.ts";
import { ms, number, type Report } from "../report.ts";

const RUNS = 5;
const SLOW_NETWORK = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 94_000 };

function filledWith(item: string): string {
  return `[${Array(Math.floor((MAX_EVENT_DATA_BYTES - 300) / (Buffer.byteLength(item) + 1))).fill(item)}]`;
}

const PAYLOADS = {
  records: filledWith('{"id":9007199254740993,"amount":1250.10,"payer":"João da Silva"}'),
  "one string": `"${"QUJD+/09".repeat(MAX_EVENT_DATA_BYTES / 8 - 1)}"`,
  "digits, 128 levels deep": `${"[".repeat(127)}${filledWith("1")}${"]".repeat(127)}`,
};

/** Runs in the page. What it has taken to show its first view, calls to the API aside. */
const BYTES_LOADED = `firstLoad.then(() => performance.getEntries()
  .filter(({ entryType, name }) => entryType === "navigation" || name.includes("/portal/scripts/"))
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0))`;

async function measure(reknock: Reknock, browser: Browser, origin: string): Promise<string[][]> {
  const link = await portalLink(reknock, origin, "acme");
  const row = async (name: string, how: Omit<Visit, "shows">): Promise<string[]> => {
    const { tookMs, cpuMs } = await medianVisit(browser, link, { shows: ".endpoint", ...how }, RUNS);
    return [name, ms(tookMs), ms(cpuMs)];
  };
  const bytes = await using(browser.newPage(), async (page) => {
    await page.addInitScript(watchFor(".endpoint"));
    await page.goto(link);
    return page.evaluate<number>(BYTES_LOADED);
  });
  const size = `${number(bytes / 1024)} KiB as sent`;
  const rows = [
    await row(`First load (${size}), until the endpoints are listed`, {}),
    await row("The same at 1.6 Mbit/s, with 150 ms of latency", { network: SLOW_NETWORK }),
  ];
  for (const [name, data] of Object.entries(PAYLOADS)) {
    const body = `{"tenant_key":"acme","event_type":"large","event_data":${data}}`;
    const { result } = await reknock.publish({ path: "/v1/events", body });
    const [{ webhook_key }] = JSON.parse(result.body ?? "").webhooks;
    const step = { after: ".chart", to: `/webhooks/${webhook_key}`, shows: ".payload" };
    rows.push(await row(`Opening 256 KiB of ${name}`, { step }));
  }
  return rows;
}

export async function portal(receiver: Receiver): Promise<Report> {
  const launch = await findChromium();
  if (!launch) return { tables: [], targets: [] };
  const rows = await using(startReknock(), async (reknock) => {
    await reknock.subscribe("acme", receiver.endpoint("healthy", "healthy"));
    reknock.setDelay(5);
    return using(serve(reknock.api), ({ url }) =>
      using(launch(), (browser) => measure(reknock, browser, url)),
    );
  });
  return {
    tables: [{ id: "portal", title: "The portal", head: ["", "Time", "Main-thread CPU"], rows }],
    targets: [],
  };
}
