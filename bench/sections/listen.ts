import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { listen as listenOn } from "../../local/listen.ts";
import { ADMIN_TOKEN, type Reknock, startReknock } from "../contenders/reknock.ts";
import { CLI, serve } from "../harness/cli.ts";
import { eventJson, type Payload, requestFor } from "../harness/events.ts";
import { median, timed, times, until, using } from "../harness/measure.ts";
import { ms, number, type Report } from "../report.ts";

/** Added to each of the CLI's requests, since a laptop is not in the region. */
const ROUND_TRIP_MS = 50;
const BURST = 100;
/** So many of the largest events fit one request. */
const BATCH = 5;
/** Long enough for the polls to have slowed to their least rate. The steps spread the samples between two polls. */
const QUIET_MS = [1600, 1800, 2000, 2200, 2400];
const PAYLOADS: [Payload, string][] = [
  ["small", "300 bytes"],
  ["largest", "256 KiB"],
];

/** `reknock listen`, once it says that it is ready. */
async function startListening(
  url: string,
  tenantKey: string,
  to: string,
): Promise<{ readyMs: number; close(): Promise<void> }> {
  const start = performance.now();
  const child = spawn(
    process.execPath,
    [CLI, "listen", to, "-t", tenantKey, "--plain-secret", "bench-secret"],
    {
      env: { REKNOCK_URL: url, REKNOCK_TOKEN: ADMIN_TOKEN },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const exited = once(child, "exit");
  let said = "";
  for await (said of createInterface(child.stderr)) {
    if (!said.startsWith("Ready.")) continue;
    return {
      readyMs: performance.now() - start,
      async close() {
        child.kill();
        await exited;
      },
    };
  }
  throw new Error(`reknock listen did not start: ${said}`);
}

async function measure(reknock: Reknock, url: string, payload: Payload): Promise<string[]> {
  await reknock.admin("PUT", `/v1/tenants/${payload}`);
  const ids: unknown[] = [];
  const laptop = createServer((request, response) =>
    request.resume().on("end", () => {
      ids.push(request.headers["webhook-id"]);
      response.end();
    }),
  );
  let published = 0;
  const publish = (count: number): Promise<number> =>
    timed(async () => {
      const batch = Math.min(count, BATCH);
      const next = (): string => eventJson(payload, published++, payload);
      await times(count / batch, () => reknock.publish(requestFor(Array.from({ length: batch }, next))));
      await until("the forwarded events", () => ids.length >= published);
    });
  return using(listenOn(laptop), (server) =>
    using(startListening(url, payload, server.url), async ({ readyMs }) => {
      const latencies = await times(QUIET_MS.length, (index) =>
        sleep(QUIET_MS[index]).then(() => publish(1)),
      );
      const before = reknock.api.totals.invocations;
      const burstMs = await publish(BURST);
      if (new Set(ids).size !== ids.length) throw new Error("An event was forwarded twice");
      const requests = reknock.api.totals.invocations - before - BURST / BATCH;
      return [
        ms(readyMs),
        ms(median(latencies)),
        ms(Math.max(...latencies)),
        ms(burstMs),
        number(requests / BURST, 1),
      ];
    }),
  );
}

export async function listen(): Promise<Report> {
  const rows = await using(startReknock(), async (reknock) => {
    reknock.setDelay(5);
    return using(serve(reknock.api, ROUND_TRIP_MS), async ({ url }) => {
      const rows: string[][] = [];
      for (const [payload, name] of PAYLOADS) rows.push([name, ...(await measure(reknock, url, payload))]);
      return rows;
    });
  });
  const head = [
    "Events",
    "Until ready",
    "Publish to localhost, median",
    "Longest",
    `A burst of ${BURST}`,
    "Its requests an event",
  ];
  return { tables: [{ id: "listen", title: "reknock listen", head, rows }], targets: [] };
}
