import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { startAccount } from "../cli/aws-mock.ts";
import { isPutOf } from "../subscriptions/support.ts";
import { MINUTE, startScene } from "../support/reknock.ts";

async function start() {
  const scene = await startScene({ withOptions: true, subscription: { ordered: true } });
  const { tenant, reknock, receiver } = scene;
  const { ingest, deadLetters } = reknock.standIns.fifo;
  const send = (MessageGroupId, fields, queue = ingest) =>
    queue.send(
      JSON.stringify(tenant.eventOf(fields)),
      0,
      {},
      { MessageGroupId, MessageDeduplicationId: randomUUID() },
    );
  const arrived = (prefix = "") => receiver.events.map(({ id }) => id).filter((id) => id.startsWith(prefix));
  return { ...scene, ingest, deadLetters, send, arrived };
}

test("a message's group is its ordering key, unless it names one or the queue is the standard one", async () => {
  const { reknock, send } = await start();
  send("g", { event_id: "a" });
  send("g", { event_id: "b", ordering_key: "own" });
  send("g", { event_id: "c" }, reknock.standIns.queues.ingest).group = "g";
  await reknock.advance();
  const keyOf = async (id) => (await reknock.admin.get(`/v1/events/${id}?tenant_key=acme`)).body.ordering_key;
  expect(await Promise.all(["a", "b", "c"].map(keyOf))).toEqual(["g", "own", null]);
});

test("when one cannot be stored, the rest of its group goes back with it, and other groups go on", async () => {
  const { reknock, ingest, send, arrived } = await start();
  const ids = Array.from({ length: 12 }, (_, n) => `a${n}`);
  send("other", { event_id: "b" });
  for (const event_id of ids) send("g", { event_id });
  const mend = reknock.aws.breakWhen((call) => isPutOf("E#")(call) && call.input.Item.sk.S === "a1");
  await reknock.advance();
  expect([arrived().sort(), ingest.messages.length]).toEqual([["a0", "b"], 11]);
  mend();
  await reknock.advance(MINUTE);
  expect(arrived("a")).toEqual(ids);
});

test("a batch that is delivered twice makes each event once, in order", async () => {
  const { reknock, ingest, receiver, send, arrived } = await start();
  receiver.answerWith(500);
  const Records = ["a", "b", "c"].map((event_id) => ingest.recordOf(send("g", { event_id })));
  await reknock.functions.ingest({ Records: Records.slice(0, 2) });
  receiver.answerWith(200);
  await reknock.advance(10 * MINUTE);
  expect(arrived()).toEqual(["a", "a", "b", "c"]);
});

test("a refused message holds its group up only until it has been set aside", async () => {
  const { reknock, deadLetters, send, arrived } = await start();
  for (const fields of [
    { event_id: "a" },
    { event_id: "a", event_data: 2 },
    { event_type: "" },
    { event_id: "b" },
  ])
    send("g", fields);
  const mend = reknock.aws.breakWhen(({ operation }) => operation === "SendMessage");
  await reknock.advance();
  expect(arrived()).toEqual(["a"]);
  mend();
  await reknock.advance(MINUTE);
  expect(arrived()).toEqual(["a", "b"]);
  expect(deadLetters.messages.map(({ group }) => group)).toEqual(["g", "g"]);
});

test("redrive sends a group back in order, also when that was tried a moment ago", async () => {
  const { reknock, deadLetters, send } = await start();
  const account = await startAccount(reknock);
  account.info.fifoUrls = { ingest: reknock.standIns.fifo.ingest.url, deadLetters: deadLetters.url };
  const ids = Array.from({ length: 12 }, () => send("g", { tenant_key: "late" }).id);
  await reknock.advance();
  account.afterEach = async (operation) => operation === "DeleteMessage" && reknock.advance();
  expect((await account.cli("redrive --stack Webhooks")).code).toBe(1);
  expect(deadLetters.messages).toHaveLength(12);

  const receiver = await reknock.receiver();
  await (await reknock.tenant("late")).subscribe(receiver, { ordered: true });
  expect((await account.cli("redrive --stack Webhooks")).code).toBe(0);
  expect(receiver.events.map(({ id }) => id)).toEqual(ids);
});
