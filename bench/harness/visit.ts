import type { Browser } from "playwright-core";
import type { Reknock } from "../contenders/reknock.ts";
import { median, times, using } from "./measure.ts";

/** Runs in the page. `painted` gives the time from `since` until `selector` has been painted. */
export function watchFor(first: string): string {
  return `window.painted = (selector, since) => new Promise((resolve) => {
    (function frame() {
      requestAnimationFrame(document.querySelector(selector) ? () => resolve(performance.now() - since) : frame);
    })();
  });
  window.firstLoad = painted("${first}", 0);`;
}

export interface Visit {
  /** The selector of what the first page is to show. */
  shows: string;
  /** A move to another page, made once `after` is shown. Without one, the first load is timed. */
  step?: { after: string; to: string; shows: string };
  network?: { offline: boolean; latency: number; downloadThroughput: number; uploadThroughput: number };
}

interface Visited {
  tookMs: number;
  /** Of the main thread. */
  cpuMs: number;
}

export async function portalLink(reknock: Reknock, origin: string, tenantKey: string): Promise<string> {
  const { url } = await reknock.admin<{ url: string }>("POST", `/v1/tenants/${tenantKey}/portal-links`);
  const { pathname, hash } = new URL(url);
  return origin + pathname + hash;
}

/** In a new profile, so with nothing cached. */
function visit(browser: Browser, link: string, { shows, step, network }: Visit): Promise<Visited> {
  return using(browser.newPage(), async (page) => {
    await page.addInitScript(watchFor(shows));
    const devtools = await page.context().newCDPSession(page);
    if (network) await devtools.send("Network.emulateNetworkConditions", network);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const cpuMs = async (): Promise<number> => {
      const { metrics } = await devtools.send("Performance.getMetrics");
      return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
    };
    await page.goto(link);
    if (step) await page.evaluate(`painted("${step.after}", 0)`);
    const before = step ? await cpuMs() : 0;
    const script = step
      ? `location.hash = "${step.to}"; painted("${step.shows}", performance.now())`
      : "firstLoad";
    return { tookMs: await page.evaluate<number>(script), cpuMs: (await cpuMs()) - before };
  });
}

export async function medianVisit(
  browser: Browser,
  link: string,
  how: Visit,
  runs: number,
): Promise<Visited> {
  const visits = await times(runs, () => visit(browser, link, how));
  return {
    tookMs: median(visits.map(({ tookMs }) => tookMs)),
    cpuMs: median(visits.map(({ cpuMs }) => cpuMs)),
  };
}
