import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { PRICES } from "../../bench/cost/prices.ts";
import { BATCH_SECONDS, HEARTBEAT_EVENT } from "../../functions/archive/settings.ts";
import { LAMBDA_PAYLOAD_BYTES } from "../../local/gateway.ts";
import { itemBytes } from "../../local/write-units.ts";
import { MINUTE, startScene } from "../support/reknock.ts";
import { filesIn, linesIn, startArchiveScene } from "./support.ts";

const GB = 1024 ** 3;
const BATCHES_A_MONTH = (730 * 3600) / BATCH_SECONDS;
/** Allowances for the function's time, at 512 MB. docs/performance.md has what was measured. */
const BILLED_SECONDS = { batch: 0.25, webhook: 0.001 };
const LAMBDA_SECOND = PRICES.lambdaGbSecond / 2;

/** What archiving all that the stream has uses. Every item here is under 1 KB, so a read or a write is one unit. */
async function usedByDraining({ reknock, archived }) {
  reknock.aws.reset();
  await archived();
  const used = { readUnits: 0, writeUnits: 0, objects: 0 };
  for (const { operation, input } of reknock.aws.calls) {
    if (operation === "PutObject") used.objects++;
    else if (operation === "PutItem") used.writeUnits += Math.ceil(itemBytes(input.Item) / 1024);
    else used.readUnits += Object.values(input.RequestItems ?? {})[0]?.Keys.length ?? 1;
  }
  return used;
}

/** A batch is two invocations, since Lambda makes another at the end of each window. */
function dollarsFor({ readUnits, writeUnits, objects }) {
  const perBatch = PRICES.s3Put + 2 * PRICES.lambdaRequest + BILLED_SECONDS.batch * LAMBDA_SECOND;
  return readUnits * PRICES.readUnit + writeUnits * PRICES.writeUnit + objects * perBatch;
}

test("a publish makes the same calls with the archive on as off", async () => {
  const callsOf = async ({ reknock, publishOne }) => {
    reknock.aws.reset();
    await publishOne();
    return reknock.aws.calls.map(({ operation, input }) => [operation, Object.keys(input.Item ?? {})]);
  };
  expect(await callsOf(await startArchiveScene())).toEqual(await callsOf(await startScene()));
});

test("a batch costs the same whatever its size, and a million come to far less than $0.25", async () => {
  const scene = await startArchiveScene();
  const { reknock, tenant, folder } = scene;
  await tenant.publish();
  // The checkpoint and the subscription.
  expect(await usedByDraining(scene)).toEqual({ readUnits: 2, writeUnits: 1, objects: 1 });

  const count = 500;
  await tenant.publishMany(count, () => ({ event_id: randomUUID() }));
  const recordBytes = JSON.stringify((await reknock.stream.next()).event).length / count;
  const batch = await usedByDraining(scene);
  expect(batch).toEqual({ readUnits: 1, writeUnits: 1, objects: 1 });

  const storedBytes = filesIn(folder).at(-1).bytes.length / count;
  expect(storedBytes).toBeLessThan(70);
  // Lambda's own fields add about 400 bytes to a record.
  const fullBatch = LAMBDA_PAYLOAD_BYTES / (recordBytes + 400);
  expect(fullBatch).toBeGreaterThan(3000);
  const each =
    dollarsFor(batch) / fullBatch +
    BILLED_SECONDS.webhook * LAMBDA_SECOND +
    (storedBytes / GB) * PRICES.s3GbMonth;
  expect(each * 1e6).toBeLessThan(0.015);
  expect((each + PRICES.readUnit) * 1e6).toBeLessThan(0.25);
  expect(dollarsFor(batch) * BATCHES_A_MONTH).toBeLessThan(0.07);
});

test("failed attempts, a payload and an endpoint not met before are one read each, and never a write", async () => {
  const scene = await startArchiveScene({
    payloads: true,
    answer: ({ id, attempt }) => (id === "retried" && attempt < 3 ? 500 : 200),
    subscription: { retry_policy: [1, 1] },
  });
  await scene.publishOne();
  expect(await usedByDraining(scene)).toEqual({ readUnits: 3, writeUnits: 1, objects: 1 });
  await scene.publishOne({ event_id: "retried" });
  await scene.reknock.advance(MINUTE);
  expect(await usedByDraining(scene)).toEqual({ readUnits: 3, writeUnits: 1, objects: 1 });
});

test("a poll subscription, which has no destination, is also read only once", async () => {
  const scene = await startArchiveScene({ subscription: { type: "poll", url: undefined } });
  const { tenant, subscription, folder } = scene;
  for (const readUnits of [2, 1]) {
    await tenant.publish();
    const { data } = (await tenant.post(`${subscription.path}/poll`, {})).body;
    await tenant.post(`${subscription.path}/ack`, { webhook_keys: [data[0].webhook_key] });
    expect(await usedByDraining(scene)).toEqual({ readUnits, writeUnits: 1, objects: 1 });
  }
  expect(linesIn(folder).map(({ attempts }) => attempts[0].destination)).toEqual([null, null]);
});

test("idle tenants and a held backlog cost nothing, and a heartbeat one write", async () => {
  const scene = await startArchiveScene();
  const { reknock, tenant, subscription } = scene;
  for (let index = 0; index < 20; index++) await reknock.admin.put(`/v1/tenants/idle-${index}`);
  await tenant.patch(subscription.path, { status: "DISABLED" });
  await tenant.publishMany(50);
  expect(await reknock.stream.next()).toBeUndefined();

  for (const _ of [1, 2]) {
    await reknock.advance(5 * MINUTE);
    reknock.aws.reset();
    await reknock.functions.archiver(HEARTBEAT_EVENT);
    expect(reknock.aws.calls.map(({ operation }) => operation)).toEqual(["PutItem"]);
    expect((await reknock.stream.next()).event.Records).toHaveLength(1);
    expect(await usedByDraining(scene)).toEqual({ readUnits: 0, writeUnits: 0, objects: 0 });
  }
});
