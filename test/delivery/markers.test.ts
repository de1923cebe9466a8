import { expect, test } from "vitest";
import { itemsOf } from "../../local/statements.ts";
import { MINUTE, SECOND, startScene } from "../support/reknock.ts";

const isOutcome = ({ input }) => input.Item?.status?.S === "sent";
const isMarker = ({ input }) => input.Item?.pk.S.startsWith("N#");
const firstAttemptsIn = ({ aws }) =>
  aws.calls.flatMap(({ input }) => itemsOf(input)).filter(({ fresh }) => fresh);

/** At the start of a minute, for which the tenant has just become busy. */
async function busyScene() {
  const scene = await startScene();
  const { reknock, tenant } = scene;
  await reknock.advance(MINUTE - (reknock.clock.at % MINUTE));
  await tenant.publishMany(20);
  reknock.aws.reset();
  return scene;
}

/** The attempts are made, and nothing comes of them: no outcome is stored, and no timer is left. */
async function cutShort({ reknock, tenant }, count) {
  const mend = reknock.aws.breakWhen(isOutcome);
  await tenant.publishMany(count, (index) => ({ event_id: `cut${index}` }));
  mend();
  reknock.dropTimers();
}

test("a busy tenant's first attempts are in no index, in that minute and the next, and then are again", async () => {
  const { reknock, publishOne } = await busyScene();
  for (let minute = 0; minute < 3; minute++) {
    await publishOne();
    await reknock.advance(MINUTE);
  }
  expect(firstAttemptsIn(reknock).map(({ due_pk }) => due_pk !== undefined)).toEqual([false, false, true]);
});

test("with every timer lost, the sweep finds the marker, and the marker what was cut short", async () => {
  const scene = await busyScene();
  const { reknock, tenant } = scene;
  await cutShort(scene, 150);
  await reknock.advance(160 * SECOND);
  expect(await reknock.sweep()).toEqual({ armed: 1 });
  await reknock.advance(5 * SECOND);
  expect(await tenant.count("status=sent")).toBe(170);
  expect(await reknock.sweep()).toEqual({ armed: 0 });
});

test("after a restart, what was cut short goes when its lease ends, and the marker stays for the rest of its minute", async () => {
  const scene = await busyScene();
  const { reknock, tenant } = scene;
  await cutShort(scene, 1);
  await reknock.sweep({ horizonSeconds: 3600 });
  await reknock.advance(31 * SECOND);
  expect(await tenant.count("status=sent")).toBe(21);

  const mend = reknock.aws.breakWhen((call) => isOutcome(call) || call.service === "sqs");
  await tenant.publish();
  mend();
  await reknock.advance(131 * SECOND);
  expect(await tenant.count("status=sent")).toBe(22);
});

test("if the marker cannot be stored, each first attempt has its own entry", async () => {
  const { reknock, tenant } = await startScene();
  reknock.aws.breakWhen(isMarker);
  await tenant.publishMany(30);
  expect(firstAttemptsIn(reknock).filter(({ due_pk }) => due_pk)).toHaveLength(30);
});

test("a write that lands after its marker has gone is queued before its repeat is acknowledged", async () => {
  const { reknock, tenant, receiver } = await busyScene();
  let landLate;
  reknock.aws.intercept = (call, send) => {
    if (!call.input.Item?.fresh) return send();
    landLate = send;
    throw new Error("no answer");
  };
  const publish = () => reknock.admin.post("/v1/events", tenant.eventOf({ event_id: "late" }));
  expect((await publish()).status).toBe(503);
  await reknock.advance(3 * MINUTE);
  await landLate();

  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.held);
  expect((await publish()).status).toBe(503);
  mend();
  expect((await publish()).status).toBe(200);
  reknock.dropTimers();
  await reknock.sweep();
  expect(receiver.events).toHaveLength(21);
});

test("a cancellation counts and stops a marked minute's first attempts", async () => {
  const scene = await busyScene();
  const { reknock, tenant, receiver } = scene;
  await cutShort(scene, 3);
  const selector = { tenant_key: tenant.key, event_type: "payment.settled" };
  expect((await reknock.admin.post("/v1/cancellations", { ...selector, dry_run: true })).body.matched).toBe(
    3,
  );
  await reknock.admin.post("/v1/cancellations", selector);
  await reknock.advance(5 * MINUTE);
  await reknock.sweep();
  expect(receiver.events).toHaveLength(23);
  expect((await tenant.list("status=failed")).data.map((row) => row.failure_reason)).toEqual(
    Array(3).fill("cancelled"),
  );
});
