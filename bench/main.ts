import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { Argument, program } from "commander";
import { hasRedis, SELF_HOSTED } from "./contenders/self-hosted.ts";
import { writeChart, writeTables } from "./docs.ts";
import { buildBundles } from "./harness/bundles.ts";
import { using } from "./harness/measure.ts";
import { type Receiver, startReceiver } from "./harness/receiver.ts";
import { markdown, number, type Report, type Table, targetsTable } from "./report.ts";
import { archive } from "./sections/archive.ts";
import { backlog } from "./sections/backlog.ts";
import { capacity } from "./sections/capacity.ts";
import { catalogue } from "./sections/catalogue.ts";
import { cli } from "./sections/cli.ts";
import { cold } from "./sections/cold.ts";
import { cost } from "./sections/cost.ts";
import { cpu } from "./sections/cpu.ts";
import { desk } from "./sections/desk.ts";
import { destinations } from "./sections/destinations.ts";
import { features } from "./sections/features.ts";
import { history } from "./sections/history.ts";
import { latency } from "./sections/latency.ts";
import { listen } from "./sections/listen.ts";
import { lists } from "./sections/lists.ts";
import { neighbours } from "./sections/neighbours.ts";
import { order } from "./sections/order.ts";
import { outage } from "./sections/outage.ts";
import { portal } from "./sections/portal.ts";
import { retries } from "./sections/retries.ts";
import { steady } from "./sections/steady.ts";
import { streams } from "./sections/streams.ts";

type Section = (receiver: Receiver) => Promise<Report>;

const USUAL: Record<string, Section> = {
  cpu,
  latency,
  cold,
  features,
  retries,
  history,
  lists,
  cost,
  cli,
  portal,
  order,
  catalogue,
  listen,
  destinations,
  archive,
};
/** These take minutes each, so they run only when they are named. */
const LONG: Record<string, Section> = { outage, capacity, steady, neighbours, backlog, streams, desk };
const SECTIONS = { ...USUAL, ...LONG };
const CHARTED = ["cpu", "latency", "cold", "cost"];

function print(table: Table): void {
  console.log(`\n${table.title}\n\n${markdown(table)}`);
}

function machine(): Table {
  const processor = `${availableParallelism()} × ${cpus()[0]?.model}, ${process.arch}`;
  return {
    id: "machine",
    title: "Machine",
    head: ["Cores", "Memory", "System", "Node", "Load at the start"],
    rows: [
      [
        processor,
        `${number(totalmem() / 1024 ** 3)} GiB`,
        process.platform,
        process.version,
        number(loadavg()[0] ?? 0, 1),
      ],
    ],
  };
}

async function run(chosen: string[], { docs }: { docs?: true }): Promise<void> {
  if (docs && !hasRedis) program.error("--docs needs redis-server on PATH, for the self-hosted peer");
  if (!hasRedis) console.log(`redis-server is not on PATH, so ${SELF_HOSTED} is left out.`);
  const about = machine();
  print(about);
  await buildBundles();
  const reports: Report[] = [];
  for (const [name, section] of Object.entries(chosen.length > 0 ? SECTIONS : USUAL)) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    const start = performance.now();
    const report = await using(startReceiver(), section);
    report.tables.forEach(print);
    console.log(`\n(${name} took ${number((performance.now() - start) / 1000)} s)`);
    reports.push(report);
    if (docs) writeTables(report.tables, report.targets);
  }
  const targets = targetsTable(reports.flatMap((report) => report.targets));
  if (targets.rows.length > 0) print(targets);
  if (!docs || (chosen.length > 0 && !CHARTED.every((name) => chosen.includes(name)))) return;
  writeTables([about]);
  writeChart(reports.flatMap((report) => report.panels ?? []));
}

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
await program
  .name("npm run bench --")
  .addArgument(
    new Argument("[sections...]", `${Object.keys(USUAL).join(", ")} by default`).choices(
      Object.keys(SECTIONS),
    ),
  )
  .option("--docs", `write the figures into docs/; after ${CHARTED.join(", ")}, the chart too`)
  .action(run)
  .parseAsync();
