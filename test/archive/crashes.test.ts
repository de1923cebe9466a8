import fc from "fast-check";
import { expect, test } from "vitest";
import { createTenant } from "../support/api.ts";
import { eventually, startDevServer, temporaryFolder } from "../support/dev-server.ts";
import { startReceiver } from "../support/receiver.ts";
import { DAY, MINUTE, SECOND } from "../support/reknock.ts";
import { filesIn, linesIn, startArchiveScene } from "./support.ts";

/** A batch of ten endings on two days, some after a failed attempt, with dead letters' rewrites among them. */
async function startBatch() {
  const scene = await startArchiveScene({
    payloads: true,
    answer: ({ id, attempt }) => (id.endsWith("0") ? 400 : id.endsWith("1") && attempt === 1 ? 500 : 200),
    subscription: { retry_policy: [1] },
  });
  const { reknock, tenant, folder } = scene;
  await reknock.advance(2 * DAY - (reknock.clock.now() % DAY) - 30 * SECOND);
  for (const day of ["a", "b"]) {
    await tenant.publishMany(5, (index) => ({ event_id: day + index }));
    await reknock.advance(MINUTE);
  }
  const { Records } = (await reknock.stream.next()).event;
  let shards = 0;
  /** The same records in a shard that has not been seen before. */
  function newShard() {
    const shardId = `shard${++shards}`;
    return {
      hand: (from = 0, to = Records.length) =>
        reknock.functions.archiver({ shardId, Records: Records.slice(from, to) }),
      handReversed: () => reknock.functions.archiver({ shardId, Records: Records.toReversed() }),
      lines: () =>
        filesIn(folder)
          .filter(({ key }) => key.includes(`/${shardId}-`))
          .flatMap(({ lines }) => lines),
    };
  }
  const undisturbed = newShard();
  await undisturbed.hand();
  const expected = undisturbed.lines();
  expect(
    expected
      .map(({ event_id }) => event_id)
      .sort()
      .join(""),
  ).toBe("a0a1a2a3a4b0b1b2b3b4");

  /**
   * Runs `work` in a process that dies at its nth call to AWS, which is `lost`, has `landed`, or is `late` and lands
   * when the returned function is called. Undefined if the work ended first.
   */
  async function dying(nth, fate, work) {
    let [calls, late] = [0, async () => undefined];
    reknock.aws.intercept = async (_call, send) => {
      const mine = calls++;
      if (mine < nth) return send();
      if (mine === nth && fate === "landed") (await send()).response.body.resume();
      if (mine === nth && fate === "late") late = async () => (await send()).response.body.resume();
      throw new Error("killed");
    };
    const survived = await work().then(
      () => true,
      () => false,
    );
    reknock.aws.intercept = (_call, send) => send();
    return survived ? undefined : late;
  }
  return { ...scene, size: Records.length, newShard, expected, dying };
}

const FATES = ["lost", "landed", "late"];

test.for(FATES)("a crash at any call, which is %s, leaves each webhook archived once", async (fate) => {
  const { size, newShard, expected, dying } = await startBatch();
  let nth = 0;
  for (; ; nth++) {
    const shard = newShard();
    const landLate = await dying(nth, fate, () => shard.hand());
    if (!landLate) break;
    // What comes again is cut in the middle of the first day's file.
    await shard.hand(0, 2);
    await shard.hand(2, size - 2);
    await landLate();
    await shard.hand(size - 2);
    await shard.hand(1);
    expect(shard.lines(), `call ${nth}`).toEqual(expected);
  }
  // The checkpoint; then for each day its payloads, two lists of attempts, the file and the checkpoint.
  expect(nth).toBeGreaterThanOrEqual(11);
});

test("however batches are cut, repeated, doubled and killed, each webhook is archived once", async () => {
  const { size, newShard, expected, dying } = await startBatch();
  const delivery = fc.record({
    back: fc.nat(size),
    length: fc.integer({ min: 1, max: size }),
    twin: fc.option(fc.integer({ min: 1, max: size })),
    diesAt: fc.option(fc.nat(12), { freq: 3 }),
    fate: fc.constantFrom(...FATES),
  });
  const property = fc.asyncProperty(
    fc.array(delivery, { minLength: 2, maxLength: 6 }),
    async (deliveries) => {
      const shard = newShard();
      const stragglers = [];
      // Lambda goes on from no later than the end of what has succeeded.
      let done = 0;
      for (const { back, length, twin, diesAt, fate } of deliveries) {
        const from = back % 2 ? done : Math.max(0, done - back);
        const hand = async () => {
          const [own] = await Promise.allSettled([
            shard.hand(from, from + length),
            twin && shard.hand(from, from + twin),
          ]);
          if (own.status === "rejected") throw own.reason;
        };
        const landLate = await dying(diesAt ?? Number.POSITIVE_INFINITY, fate, hand);
        if (landLate) stragglers.push(landLate);
        else done = Math.max(done, from + length);
        if (stragglers.length > 1) await stragglers.shift()();
      }
      await shard.hand(done);
      for (const land of stragglers) await land();
      await shard.handReversed();
      expect(shard.lines()).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 40 });
});

test("records that come again out of order are archived in order", async () => {
  const { newShard, expected } = await startBatch();
  const shard = newShard();
  await shard.handReversed();
  expect(shard.lines()).toEqual(expected);
});

test("while the bucket fails, the archiver counts a fault and the stream keeps the batch", async () => {
  const { reknock, publishOne, archived } = await startArchiveScene();
  await publishOne();
  const mend = reknock.aws.breakWhen(({ service }) => service === "s3");
  await expect(archived()).rejects.toThrow("PutObject failed");
  expect(reknock.logs.filter(({ Faults }) => Faults)).toHaveLength(1);
  mend();
  expect(await archived()).toHaveLength(1);
});

test("an event that names no shard fails, instead of being dropped", async () => {
  const { reknock } = await startArchiveScene();
  await expect(reknock.functions.archiver({ Records: [] })).rejects.toThrow("must have a tumbling window");
});

test("a local run archives every webhook once through kill -9", async () => {
  const [data, folder] = [temporaryFolder(), temporaryFolder()];
  const start = (seconds) =>
    startDevServer({ data, flags: ["--no-demo", "--archive", folder, "--sweep-every", seconds] });
  const receiver = await startReceiver();
  // The first run is killed before it archives anything, and the second while it does.
  for (const seconds of ["3600", "0.1"]) {
    const server = await start(seconds);
    const tenant = await createTenant(server.url, "acme");
    if (seconds === "3600") await tenant.subscribe(receiver);
    await tenant.publishMany(40);
    await server.kill();
  }
  const tenant = await createTenant((await start("0.1")).url, "acme");
  await tenant.publish({ event_id: "last" });
  await eventually(() => linesIn(folder).some(({ event_id }) => event_id === "last"));
  const keysOf = (webhooks) => webhooks.map(({ webhook_key }) => webhook_key).sort();
  expect(keysOf(linesIn(folder))).toEqual(keysOf((await tenant.list()).data));
  expect(linesIn(folder)).toHaveLength(81);
});
