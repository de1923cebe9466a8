import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { piecesOf } from "../../cli/bulk/pieces.ts";
import { cliWith, DIGITS, jsonLines, startCliScene } from "./support.ts";

const event = (fields = {}) => ({ tenant_key: "acme", event_type: "paid", event_data: { n: 1 }, ...fields });
const THREE = [event(), event({ event_data: 'a "]}, \\' }), event({ event_data: [[], {}] })];

test.for([
  ["on one line", JSON.stringify(THREE)],
  ["indented, from Windows", `\uFEFF${JSON.stringify(THREE, null, 2).replaceAll("\n", "\r\n")}\r\n`],
  ["with a comma after each", `\n[\n${THREE.map((one) => `${JSON.stringify(one)},\n`).join("")}]`],
  ["in pages", `${JSON.stringify(THREE.slice(0, 2))}\n[]\n${JSON.stringify(THREE.slice(2))}`],
  ["as jq prints its items", THREE.map((one) => JSON.stringify(one, null, 2)).join("\n")],
])("a JSON array %s is published, and only once", async ([, text]) => {
  const { cli, receiver } = await startCliScene();
  cli.write("events.json", text);
  for (const _ of [1, 2])
    expect(await cli("publish events.json")).toMatchObject({
      code: 0,
      stdout: "Published 3 events; 0 items refused.\n",
    });
  const sent = receiver.events.toSorted((a, b) => a.id.localeCompare(b.id));
  expect(sent.map(({ body }) => JSON.parse(body).event_data)).toEqual(THREE.map((one) => one.event_data));
});

test("an array's bad items are reported by number, and the others keep their digits", async () => {
  const { cli, receiver } = await startCliScene();
  const input = `[7, {"event_data": ${DIGITS}}, "a,]", {"event_data": nope}, null]`;
  const { code, stdout } = await cli("publish - -t acme --type paid --json --run r", { input });
  expect([code, jsonLines(stdout).map(({ item }) => item)]).toEqual([1, [1, 3, 4, 5, undefined]]);
  expect(receiver.events).toMatchObject([{ id: "r-2", body: expect.stringContaining(DIGITS) }]);
});

test("an array that is cut short or broken does not pass for whole", async () => {
  const one = JSON.stringify(event());
  for (const [input, cause] of [
    [`[${one},`, "cut short"],
    [`[${one},${one.slice(0, -1)}`, "cut short"],
    [`[${one},\n{"a: 1},\n${one}]`, "Line 2 ends inside a string"],
    [`[${one}},\n${one}]`, "Line 1 has a } that closes nothing"],
  ]) {
    const { code, stderr } = await cliWith()("publish - --dry-run", { input });
    expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
});

test("an array far larger than the heap is checked", async () => {
  const input = `[${Array(3000).fill(JSON.stringify(event({ event_data: "x".repeat(20_000) })))}]`;
  const env = { NODE_OPTIONS: "--max-old-space-size=48" };
  expect((await cliWith()("publish - --dry-run", { input, env })).stdout).toBe(
    "3,000 events would be sent; 0 items refused.\n",
  );
});

test("items are the same wherever the chunks are cut", async () => {
  const values = fc.array(fc.jsonValue({ stringUnit: "grapheme" }));
  await fc.assert(
    fc.asyncProperty(values, fc.nat(2), fc.integer({ min: 1, max: 9 }), async (items, indent, size) => {
      const bytes = Buffer.from(`\uFEFF${JSON.stringify(items, null, indent)}`);
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
      const read = await Readable.from((await piecesOf(Readable.from(chunks))).pieces).toArray();
      expect(JSON.stringify(read.map(({ text }) => JSON.parse(text)))).toBe(JSON.stringify(items));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("events that match no subscription are counted, and the first is named", async () => {
  const { cli } = await startCliScene({ subscription: { event_types: ["paid"] } });
  const input = ["paid", "payed", "refunded"]
    .map((event_type) => JSON.stringify(event({ event_type })))
    .join("\n");
  const { code, stdout, stderr } = await cli("publish - --json --run r", { input });
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { accepted: 3, unmatched: 2 }]);
  expect(stderr).toBe(
    "2 events matched no subscription and went nowhere. The first is line 2, payed for acme.\n",
  );
});

test("a wrong tenant_key gets the API's own message", async () => {
  const { cli, reknock } = await startCliScene();
  for (const key of ["acme ltda", "a,b", "a&b", "a?b#c", "ação"]) {
    const { description } = (await reknock.admin.put(`/v1/tenants/${encodeURIComponent(key)}`)).body;
    expect(description).toContain("tenant_key must be");
    expect((await cli(["tenants", "create", key])).stderr).toBe(`reknock: ${description} (OWB0000100)\n`);
  }
});
