import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { ADMIN_TOKEN, type Reknock, startReknock } from "../contenders/reknock.ts";
import { built } from "../harness/bundles.ts";
import { CLI, runNode, serve } from "../harness/cli.ts";
import { eventJson } from "../harness/events.ts";
import { median, times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { mb, ms, number, type Report, seconds } from "../report.ts";

const BULK_EVENTS = 5000;
const IMPORT = { rows: 10_000, toATenant: 3, mostMs: 60_000 };
const TENANT = "acme";

type Row = [name: string, time: string, detail: string];

async function medianRunMs(args: string[], env = {}): Promise<number> {
  return median(await times(9, async () => (await runNode(args, env)).wallMs));
}

/** With a new data folder, until it says that it is running. */
async function devStartMs(folder: string): Promise<number> {
  const start = performance.now();
  const args = [CLI, "dev", "--port", "0", "--no-demo", "--data", mkdtempSync(`${folder}/data-`)];
  const child = spawn(process.execPath, args, { env: {}, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(child.stdout)) {
    if (!line.includes("is running at")) continue;
    const tookMs = performance.now() - start;
    child.kill();
    await once(child, "exit");
    return tookMs;
  }
  throw new Error("reknock dev did not start");
}

async function timeCli(url: string, receiver: Receiver, folder: string): Promise<Row[]> {
  const env = { REKNOCK_URL: url, REKNOCK_TOKEN: ADMIN_TOKEN };
  const file = `${folder}/events.ndjson`;
  writeFileSync(
    file,
    Array.from({ length: BULK_EVENTS }, (_, index) => `${eventJson(TENANT, index)}\n`).join(""),
  );
  const rows: Row[] = [
    [
      "`reknock --help`",
      ms(await medianRunMs([CLI, "--help"])),
      `Node alone takes ${ms(await medianRunMs(["-e", "0"]))}`,
    ],
    ["`reknock tenants list`", ms(await medianRunMs([CLI, "tenants", "list"], env)), "one API call"],
    [
      "`reknock dev`, until it serves",
      ms(median(await times(3, () => devStartMs(folder)))),
      "a new data folder",
    ],
  ];
  const before = receiver.arrivals;
  const { wallMs, cpuMs, peakMb } = await runNode([CLI, "publish", file], env);
  if (receiver.arrivals - before !== BULK_EVENTS)
    throw new Error("The bulk publish did not deliver every event once");
  const detail = `${number((BULK_EVENTS * 1000) / wallMs)} delivered a second; the CLI itself: ${ms(cpuMs)} of CPU, ${mb(peakMb)}`;
  return [...rows, [`\`reknock publish\`, ${number(BULK_EVENTS)} events`, ms(wallMs), detail]];
}

/** Every tenant is new. The CLI fails if it refuses any row, and the last is read back. */
export async function timeImport(
  reknock: Reknock,
  url: string,
  folder: string,
  rows = IMPORT.rows,
): Promise<{ row: Row; wallMs: number }> {
  const file = `${folder}/endpoints.csv`;
  const tenantOf = (index: number): string => `t${Math.floor(index / IMPORT.toATenant)}`;
  const lines = Array.from(
    { length: rows },
    (_, index) => `${tenantOf(index)},ep-${index},${url}/hooks/${index},payment.*,secret-${index}\n`,
  );
  writeFileSync(file, `tenant_key,external_id,url,event_types,plain_secret\n${lines.join("")}`);
  const before = reknock.api.totals.invocations;
  const { wallMs, cpuMs, peakMb } = await runNode([CLI, "subscriptions", "import", file], {
    REKNOCK_URL: url,
    REKNOCK_TOKEN: ADMIN_TOKEN,
  });
  const calls = reknock.api.totals.invocations - before;
  const path = `/v1/webhook-subscriptions?tenant_key=${tenantOf(rows - 1)}`;
  const { data } = await reknock.admin<{ data: { external_id: string }[] }>("GET", path);
  if (!data.some(({ external_id }) => external_id === `ep-${rows - 1}`))
    throw new Error("The import did not reach its last row");
  const name = `\`reknock subscriptions import\`, ${number(rows)} rows, ${IMPORT.toATenant} to a new tenant`;
  const detail = `${number(calls)} API calls; the CLI itself: ${ms(cpuMs)} of CPU, ${mb(peakMb)}`;
  return { row: [name, ms(wallMs), detail], wallMs };
}

export async function cli(receiver: Receiver): Promise<Report> {
  const folder = mkdtempSync(built("cli-"));
  const endpoint = receiver.endpoint("healthy", "healthy");
  const { rows, imported } = await using(startReknock(), (reknock) =>
    using(serve(reknock.api), async ({ url }) => {
      await reknock.subscribe(TENANT, endpoint);
      reknock.setDelay(5);
      return { rows: await timeCli(url, receiver, folder), imported: await timeImport(reknock, url, folder) };
    }),
  ).finally(() => rmSync(folder, { recursive: true }));
  return {
    tables: [{ id: "cli", title: "The CLI", head: ["", "Time", ""], rows: [...rows, imported.row] }],
    targets: [
      {
        measure: `Importing ${number(IMPORT.rows)} subscriptions, 5 ms on each AWS call`,
        wanted: `under ${IMPORT.mostMs / 1000} s`,
        measured: seconds(imported.wallMs),
        met: imported.wallMs < IMPORT.mostMs,
      },
    ],
  };
}
