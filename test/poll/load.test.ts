import { expect, test } from "vitest";
import { WriteMeter } from "../../local/write-units.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../support/reknock.ts";
import { idsOf, startPolling } from "./scene.ts";

/** Of the table's own rows. */
function rowsRead({ calls }) {
  const keysOf = ({ operation, input }) =>
    operation === "GetItem" ? [input.Key] : Object.values(input.RequestItems).flatMap(({ Keys }) => Keys);
  return calls.filter(({ operation }) => operation.includes("GetItem")).flatMap(keysOf).length;
}

const countOf = ({ calls }, name) => calls.filter(({ operation }) => operation === name).length;

test("a poll costs the same behind any number of leases, and an empty one writes nothing", async () => {
  const { reknock, tenant, poll } = await startPolling();
  const costOf = async (request) => {
    reknock.aws.reset();
    const { length } = await poll(request);
    const [queries, puts] = ["Query", "PutItem"].map((name) => countOf(reknock.aws, name));
    return { length, rows: rowsRead(reknock.aws), queries, puts };
  };
  const empty = { length: 0, rows: 3, queries: 8, puts: 0 };
  expect(await costOf()).toEqual(empty);
  await tenant.publishMany(102);
  const one = { length: 1, rows: 5, queries: 8, puts: 1 };
  expect(await costOf({ max: 1 })).toEqual(one);
  expect(await poll({ max: 100 })).toHaveLength(100);
  expect(await costOf({ max: 1 })).toEqual(one);
  expect(await costOf()).toEqual(empty);
});

test("a webhook that is published, polled and acknowledged takes ten write units", async () => {
  const { reknock, publish, poll, ack } = await startPolling();
  await publish("a");
  await ack(await poll());
  const meter = new WriteMeter();
  reknock.aws.intercept = async (call, send) => {
    const result = await send();
    meter.record(call.operation, call.input, result.response.statusCode === 200);
    return result;
  };
  await publish("b");
  await ack(await poll());
  expect(meter.units).toBe(10);
});

test("consumers that poll at the same moment get no doubles, and lose few races", async () => {
  const { reknock, tenant, poll } = await startPolling();
  await tenant.publishMany(120);
  reknock.aws.reset();
  const polled = [];
  while (polled.length < 120)
    polled.push(...(await Promise.all(Array.from({ length: 6 }, () => poll()))).flat());
  expect(new Set(idsOf(polled)).size).toBe(120);
  expect(polled).toHaveLength(120);
  // If each tried all that it had read, the first round alone would lose 50, and the next 40.
  expect(countOf(reknock.aws, "PutItem") - 120).toBeLessThan(90);
});

test("rows that a lagging index still shows are passed over, oldest first", async () => {
  const { reknock, tenant, poll } = await startPolling();
  await tenant.publishMany(40, (index) => ({ event_id: `e${index}` }));
  const order = (await tenant.list("page_size=40")).data.map(({ event_id }) => event_id).reverse();
  // The leases are stored with the index keys that the rows had before.
  const { dynamodb } = reknock.runtimes.api.aws;
  const send = dynamodb.send.bind(dynamodb);
  dynamodb.send = (request) => {
    const key = request.input.Item?.state_sk;
    if (key) key.S = key.S.replace("waiting#", "held#");
    return send(request);
  };
  await poll({ max: 30 });
  expect(idsOf(await poll({ max: 2 }))).toEqual(order.slice(30, 32));
});

test("an answer stays within Lambda's limit, and leases nothing that it leaves out", async () => {
  const { tenant, poll } = await startPolling();
  // Each quote is escaped three times on its way out.
  for (let n = 0; n < 8; n++) await tenant.publish({ event_data: '"'.repeat(131_000) });
  const first = await poll({ max: 100 });
  expect(first).toHaveLength(5);
  expect(Buffer.byteLength(JSON.stringify(JSON.stringify(first)))).toBeLessThan(6_000_000);
  expect(await poll({ max: 100 })).toHaveLength(3);
});

test("a fault in the middle of a poll still hands out what was leased", async () => {
  const { reknock, publish, poll } = await startPolling();
  await publish("a", "b");
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.eventId?.S === "b");
  expect(idsOf(await poll())).toEqual(["a"]);
  mend();
  expect(idsOf(await poll())).toEqual(["b"]);
});

test("neither a consumer nor a backlog keeps the worker busy, or anything overdue", async () => {
  const { reknock, tenant, subscription, publish, poll, ack } = await startPolling();
  await publish("a");
  await reknock.advance(2 * HOUR);
  reknock.aws.reset();
  for (const id of ["b", "c", "d"]) {
    await publish(id);
    const polled = await poll({ max: 1 });
    await reknock.advance(10 * SECOND);
    await ack(polled);
    await reknock.advance(5 * MINUTE);
  }
  await reknock.advance(3 * DAY);
  expect(reknock.aws.calls.filter(({ from }) => from === "worker")).toEqual([]);
  expect((await reknock.sweep()).armed).toBe(0);
  expect((await tenant.get(subscription.path)).body).toMatchObject({
    next_check_at: null,
    failing_since: null,
  });
});
