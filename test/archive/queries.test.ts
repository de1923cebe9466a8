import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import { expect, onTestFinished, test } from "vitest";
import { resolveTemplate } from "../infra/support/resolve.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { blocksOf, blockUnder, runBlock } from "../support/docs.ts";
import { DAY, MINUTE } from "../support/reknock.ts";
import { startArchiveScene } from "./support.ts";

const PAGE = "docs/archive.md";
const TABLE = blockUnder(PAGE, "Athena", "sql").code;

/** The Athena table's columns, with their types as DuckDB spells them. */
const COLUMNS = TABLE.slice(TABLE.indexOf("(") + 1, TABLE.indexOf("\n)"))
  .replace(
    /array<struct<(.*)>>/s,
    (_, fields) => `struct(${fields.replaceAll("`", '"').replaceAll(":", " ").replaceAll("\n", "")})[]`,
  )
  .split(",\n")
  .map((column) => /(\w+) (.*)/.exec(column).slice(1));

async function openTable(folder) {
  const database = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    threads: "1",
  });
  onTestFinished(() => database.closeSync());
  const connection = await database.connect();
  const location = /LOCATION 's3:\/\/BUCKET(.*)'/.exec(TABLE)[1];
  const partition = /PARTITIONED BY \((\w+) string\)/.exec(TABLE)[1];
  await connection.run(`CREATE VIEW webhooks AS FROM read_json('${folder}${location}${partition}=*/*',
    format = 'newline_delimited', hive_partitioning = true, hive_types = {${partition}: 'string'},
    columns = {${COLUMNS.map(([name, type]) => `${name}: '${type}'`)}})`);
  return async (sql) => (await connection.runAndReadAll(sql)).getRowsJson();
}

test("the page's table and its three queries give the right answers in DuckDB", async () => {
  const { reknock, tenant, receiver, subscription, publishOne, archived, folder } = await startArchiveScene({
    payloads: true,
    answer: ({ id, attempt }) =>
      id === "pay_81" && attempt === 1 ? 503 : /lost|replayed/.test(id) ? 400 : 200,
    subscription: { retry_policy: [10] },
  });
  const today = () => new Date(reknock.clock.now()).toISOString().slice(0, 10);
  await publishOne({ event_id: "before-the-range" });
  await reknock.advance(DAY);
  const since = today();
  const other = await reknock.tenant("globex");
  await other.subscribe(receiver);
  await other.publish({ event_id: "theirs" });
  const replayed = await publishOne({ event_id: "replayed" });
  for (const event_id of ["pay_81", "lost", "plain"]) await publishOne({ event_id });
  await reknock.advance(DAY);
  receiver.answerWith(200);
  await tenant.post(`/v1/webhooks/${replayed.webhook_key}/replay`);
  await tenant.post(`${subscription.path}/test`);
  await reknock.advance(MINUTE);
  const lines = await archived();
  expect(lines.filter(({ is_ping }) => is_ping)).toHaveLength(1);

  const query = await openTable(folder);
  const ask = (heading) =>
    query(blockUnder(PAGE, heading, "sql").code.replace("2026-05-01", since).replace("2026-05-31", today()));
  const [key, origin] = [subscription.subscription_key, new URL(receiver.url).origin];
  const times = receiver.events
    .filter(({ id }) => id === "pay_81")
    .map(({ at }) => new Date(at).toISOString());
  expect(await ask("Where did this event go?")).toEqual([
    [key, "sent", times[0], origin, 503, "http_status"],
    [key, "sent", times[1], origin, 200, null],
  ]);
  expect(await ask("Which events never arrived?")).toEqual([["acme", key, "lost", "exhausted"]]);
  expect(await ask("How did each tenant fare?")).toEqual([
    ["acme", "5", "3", "2"],
    ["globex", "1", "1", "1"],
  ]);

  // The table has every field of a line, with a type that keeps its value.
  const rows = await query(`SELECT ${COLUMNS.map(([name]) => name)} FROM webhooks`);
  expect(rows.map((row) => Object.fromEntries(COLUMNS.map(([name], index) => [name, row[index]])))).toEqual(
    lines,
  );
  const { body: _, ...plain } = lines[0];
  const example = JSON.parse(blockUnder(PAGE, "A line", "json").code);
  const fieldsOf = (line) => [Object.keys(line), Object.keys(line.attempts[0])];
  expect(fieldsOf(example)).toEqual(fieldsOf(plain));
});

test("the page's CDK snippets synthesise, on the built package", async () => {
  const outdir = temporaryFolder();
  await runBlock(blocksOf(PAGE, "ts"), { env: { CDK_OUTDIR: outdir } });
  const stack = resolveTemplate(JSON.parse(readFileSync(join(outdir, "Reknock.template.json"), "utf8")));
  expect(stack.all("S3::Bucket")).toHaveLength(2);
});
