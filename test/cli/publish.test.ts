import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { linesOf } from "../../cli/bulk/pieces.ts";
import { eventually } from "../support/dev-server.ts";
import { cliWith, DIGITS, jsonLines, startCliScene } from "./support.ts";

const line = (data = 1, fields = {}) =>
  JSON.stringify({ tenant_key: "acme", event_type: "paid", event_data: data, ...fields });
const lines = (count, make = (index) => line(index)) =>
  Array.from({ length: count }, (_, index) => make(index)).join("\n");

test("one event keeps its digits, from a flag, a file or stdin", async () => {
  const { cli, receiver } = await startCliScene();
  cli.write("data.json", `\uFEFF${DIGITS}\r\n`);
  for (const data of [DIGITS, "@data.json", "@-"])
    expect(
      (await cli(["publish", "-t", "acme", "--type", "paid", "--data", data], { input: DIGITS })).code,
    ).toBe(0);
  expect(receiver.events.map(({ body }) => body.endsWith(`"event_data":${DIGITS}}`))).toEqual([
    true,
    true,
    true,
  ]);
  expect((await cli('publish -t acme --type paid --data 1,"event_id":"x"')).code).toBe(2);
});

test("when one event's fate is unknown, it names the id to try again with", async () => {
  const { cli, reknock, receiver } = await startCliScene();
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("W#"));
  const failed = await cli("publish -t acme --type paid --data 1 --retries 0");
  expect(failed.code).toBe(1);
  mend();
  const [, id] = /--id (\S+)/.exec(failed.stderr);
  await cli(`publish -t acme --type paid --data 1 --id ${id}`);
  expect(receiver.events).toMatchObject([{ id }]);
});

test("bad lines are reported by number and in order, and the others are published", async () => {
  const { cli, receiver } = await startCliScene();
  const rows = [
    `\uFEFF{"tenant_key":"acme","event_type":"paid","event_data":${DIGITS}}`,
    "  ",
    "{nope",
    Buffer.from(line("café"), "latin1"),
    line("x".repeat(600_000)),
    line("x".repeat(300_000)),
    line(1, { tenant_key: "nobody" }),
    line(1, { evnet_id: "a" }),
    '{"tenant_key":"acme","event_type":"paid","event_data":1,"event_data":2}',
    "7",
    line(1, { event_id: "same" }),
    line(2, { event_id: "same" }),
    line("é\u2028😀"),
  ];
  cli.write("events.jsonl", Buffer.concat(rows.flatMap((row) => [Buffer.from(row), Buffer.from("\r\n")])));
  const { code, stdout } = await cli("publish events.jsonl --json --run r");
  const reasons = {
    3: "not valid JSON",
    4: "UTF-8",
    5: "512 KiB",
    6: "256 KiB",
    7: "Tenant not found",
    8: "evnet_id",
    9: "twice",
    10: "JSON object",
    12: "another",
  };
  expect(jsonLines(stdout)).toEqual([
    ...Object.entries(reasons).map(([number, reason]) => ({
      line: +number,
      error: expect.stringContaining(reason),
    })),
    { accepted: 3, refused: 9, run: "r", complete: true },
  ]);
  expect(code).toBe(1);
  const bodies = Object.fromEntries(receiver.events.map(({ id, body }) => [id, body]));
  expect(bodies).toEqual({
    "r-1": expect.stringContaining(DIGITS),
    "r-13": expect.stringContaining("é\u2028😀"),
    same: expect.stringContaining(":1}"),
  });
});

test("batches stay within 100 events and 2 MiB, and equal lines are separate events", async () => {
  const { cli, receiver } = await startCliScene();
  const input = `${lines(130, () => line())}\n${lines(12, () => line("é".repeat(120_000)))}`;
  expect(await cli("publish -", { input })).toMatchObject({
    code: 0,
    stdout: "Published 142 events; 0 lines refused.\n",
  });
  expect(new Set(receiver.events.map(({ id }) => id)).size).toBe(142);
});

test("a file that was cut off by an outage is published again, and no event is doubled", async () => {
  const { cli, reknock, receiver, tenant } = await startCliScene();
  cli.write("events.jsonl", lines(210));
  let writes = 0;
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("E#") && ++writes > 150);
  const first = await cli("publish events.jsonl --retries 0 --concurrency 1");
  expect(first).toMatchObject({ code: 1, stdout: "Stopped early. Published 100 events; 0 lines refused.\n" });
  expect(first.stderr).toContain("without doubling any event");
  mend();
  expect((await cli("publish events.jsonl")).code).toBe(0);
  expect(await tenant.count()).toBe(210);
  expect(receiver.events).toHaveLength(210);
});

test("a corrected input is published again under the run name that was printed", async () => {
  const { cli, receiver } = await startCliScene();
  const { stderr } = await cli("publish -", { input: `${line(1)}\n{oops\n${line(3)}` });
  const [run] = /--run \w+/.exec(stderr);
  expect((await cli(`publish - ${run}`, { input: `${line(1)}\n${line(2)}\n${line(3)}` })).code).toBe(0);
  expect(receiver.events).toHaveLength(3);
});

test("a pipe that stays open has its events sent, and a refused token ends it", async () => {
  const { cli, receiver } = await startCliScene();
  const running = cli.start("publish - -t acme --type paid");
  running.child.stdin.write('{"event_data":1}\n');
  await eventually(() => receiver.events.length === 1);
  running.child.stdin.end(line(2, { tenant_key: "other" }));
  expect(await running.exited).toBe(1);
  expect(running.stderr).toContain("line 2: tenant_key is other, but --tenant is acme");

  const refused = cli.start("publish - --token wrong");
  refused.child.stdin.write(`${line()}\n`);
  expect(await refused.exited).toBe(1);
  expect(refused.stderr).toContain("bearer token");
});

test("a file in another format is refused as a whole", async () => {
  const { cli, receiver } = await startCliScene();
  const inputs = {
    "CR alone": `${line(1)}\r${line(2)}\r`,
    "UTF-8": Buffer.from(`\uFEFF${lines(3)}`, "utf16le"),
  };
  for (const [advice, input] of Object.entries(inputs)) {
    const { code, stderr } = await cli("publish -", { input });
    expect([code, stderr]).toEqual([1, expect.stringContaining(advice)]);
    expect(stderr).not.toContain("line 2");
  }
  expect(receiver.events).toEqual([]);
});

test("an input far larger than the heap is checked, with no deployment at hand", async () => {
  const row = `${line("x".repeat(20_000))}\n`;
  const input = Buffer.concat([Buffer.alloc(row.length * 3000, row), Buffer.alloc(60_000_000, "y")]);
  const env = { NODE_OPTIONS: "--max-old-space-size=48" };
  expect(await cliWith()("publish - --dry-run", { input, env })).toEqual({
    code: 1,
    stdout: "3,000 events would be sent; 1 line refused.\n",
    stderr: "line 3001: is longer than 512 KiB\n",
  });
});

test("lines are the same wherever the chunks are cut", async () => {
  const row = fc.string({ unit: "grapheme", minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(row), fc.integer({ min: 1, max: 9 }), async (rows, size) => {
      const bytes = Buffer.from(rows.join("\n"));
      const count = Math.ceil(bytes.length / size);
      const chunks = Array.from({ length: count }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      );
      const read = await Readable.from(linesOf(Readable.from(chunks))).toArray();
      expect(read.map(({ number, text }) => [number, text])).toEqual(
        rows.map((text, index) => [index + 1, text]),
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});
