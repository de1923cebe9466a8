import { expect, test, vi } from "vitest";
import { ReknockClient } from "../../client/index.ts";
import { idsOf, startPolling } from "../poll/scene.ts";
import { MINUTE } from "../support/reknock.ts";

async function start(fields = {}) {
  const scene = await startPolling(fields);
  const { reknock, tenant, subscription } = scene;
  const network = { fails: (_url) => false };
  const client = new ReknockClient({
    url: reknock.url,
    token: tenant.token,
    retries: 0,
    fetch: (url, init) => (network.fails(url) ? Promise.reject(new Error("offline")) : fetch(url, init)),
  });
  const stop = new AbortController();
  const messages = (options = {}, input = {}) =>
    client.messages(
      { subscription_key: subscription.subscription_key, ...input },
      { signal: stop.signal, maxWaitMs: 20, ...options },
    );
  const sent = async () => (await tenant.list("status=sent")).data.map(({ event_id }) => event_id).sort();
  return { ...scene, network, stop, messages, sent };
}

test("each is acknowledged after the loop's body, and an abort gives back those not begun", async () => {
  const { publish, poll, messages, stop, sent } = await start();
  await publish("a", "b", "c");
  const sentBefore = [];
  for await (const _ of messages()) if (sentBefore.push(await sent()) === 2) stop.abort();
  expect(sentBefore).toEqual([[], ["a"]]);
  expect(await sent()).toEqual(["a", "b"]);
  expect(idsOf(await poll())).toEqual(["c"]);
});

test("with ackTogether, those handled before a break are acknowledged in one request, and no other is", async () => {
  const { network, publish, poll, messages, sent } = await start();
  await publish("a", "b", "c", "d", "e");
  const requests = [];
  network.fails = (url) => void requests.push(new URL(url).pathname.split("/").at(-1));
  for await (const message of messages({ ackTogether: true })) {
    if (message.event_id === "b") message.retryLater();
    if (message.event_id === "d") break;
  }
  expect(requests.sort()).toEqual(["ack", "poll", "release"]);
  expect(await sent()).toEqual(["a", "c"]);
  expect(idsOf(await poll())).toEqual(["e"]);
});

test("a throw, a break and retryLater leave the message to come again; ack before a break does not", async () => {
  const { reknock, publish, poll, messages, sent } = await start();
  await publish("a", "b", "c", "d", "e");
  const failing = async () => {
    for await (const _ of messages()) throw new Error("mine");
  };
  await expect(failing()).rejects.toThrow("mine");
  for await (const _ of messages()) break;
  for await (const message of messages()) {
    if (message.headers["webhook-id"] === "c") message.retryLater();
    else {
      await message.ack();
      break;
    }
  }
  expect(await sent()).toEqual(["d"]);
  await reknock.advance(MINUTE);
  expect(idsOf(await poll())).toEqual(["a", "b", "c", "e"]);
});

test("several loops keep each key's order, with no doubles", async () => {
  const { publish, messages, stop } = await start({ ordered: true });
  const ids = [1, 2, 3].flatMap((n) => ["a", "b", "c"].map((key) => key + n));
  await publish(...ids);
  const seen = [];
  const loop = async () => {
    for await (const { headers } of messages({}, { max: 2 }))
      if (seen.push(headers["webhook-id"]) === ids.length) stop.abort();
  };
  await Promise.all([loop(), loop(), loop()]);
  for (const key of "abc") expect(seen.filter((id) => id[0] === key)).toEqual([1, 2, 3].map((n) => key + n));
});

test("it waits out an outage, but throws if it never connects or is refused", async () => {
  const { tenant, subscription, publish, network, messages } = await start();
  network.fails = () => true;
  await expect(messages().next()).rejects.toThrow("offline");
  network.fails = () => false;
  await publish("a");
  const errors = [];
  const loop = messages({ onError: (error) => errors.push(error) });
  await loop.next();
  network.fails = () => errors.length < 3;
  await publish("b");
  expect((await loop.next()).value.headers["webhook-id"]).toBe("b");
  expect(errors).toHaveLength(3);
  await tenant.delete(subscription.path);
  await expect(loop.next()).rejects.toMatchObject({ status: 404 });
});

test("once half the lease has gone, the rest of a batch is leased afresh", async () => {
  const { publish, messages } = await start();
  await publish("a", "b");
  const polls = [];
  const loop = messages({ onPoll: ({ data }) => polls.push(idsOf(data)) });
  await loop.next();
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 31_000);
  await loop.next().finally(() => later.mockRestore());
  expect(polls).toEqual([["a", "b"], ["b"]]);
});
