import { inspect } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RawJson, ReknockClient, stringify } from "../../client/index.ts";
import { restoreRawData } from "../../client/raw-json.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { startReceiver } from "../support/receiver.ts";
import { startScene } from "../support/reknock.ts";

const DIGITS = '{"id": 9007199254740993123, "price": 1.10}';
const EVENT = { tenant_key: "acme", event_type: "paid", event_data: {} };

async function startClient(options = {}) {
  const scene = await startScene();
  return {
    ...scene,
    client: new ReknockClient({ url: `${scene.reknock.url}/`, token: ADMIN_TOKEN, ...options }),
  };
}

/** Each first try is carried out, and its answer is lost. */
function losingAnswers() {
  let tries = 0;
  return async (url, request) => {
    const response = await fetch(url, request);
    if (tries++ % 2 === 0) throw new TypeError("fetch failed");
    return response;
  };
}

async function all(rows) {
  const found = [];
  for await (const row of rows) found.push(row);
  return found;
}

test("a publish, a batch and a replay whose answers were lost each happen once", async () => {
  const { client, receiver } = await startClient({ fetch: losingAnswers() });
  const { webhooks } = await client.publish(EVENT);
  await client.publishBatch({ events: [EVENT, EVENT] });
  expect(new Set(receiver.events.map(({ id }) => id)).size).toBe(3);
  await client.replayWebhook({ tenant_key: "acme", webhook_key: webhooks[0].webhook_key });
  expect(receiver.events).toHaveLength(4);
});

test("what would happen twice is not repeated", async () => {
  const { client, reknock } = await startClient({ fetch: losingAnswers() });
  await expect(client.createPublishToken()).rejects.toThrow("No answer from");
  expect((await reknock.admin.get("/v1/publish-tokens")).body.data).toHaveLength(1);
});

test("a batch that storage failed in part is completed by the retry", async () => {
  let mend = () => undefined;
  const statuses = [];
  const { client, reknock, receiver } = await startClient({
    async fetch(url, request) {
      const response = await fetch(url, request);
      statuses.push(response.status);
      mend();
      return response;
    },
  });
  mend = reknock.aws.breakWhen(({ input }) => input.Item?.sk.S === "second");
  await client.publishBatch({ events: [EVENT, { ...EVENT, event_id: "second" }] });
  expect(statuses).toEqual([503, 200]);
  expect(receiver.events).toHaveLength(2);
});

test("a timeout is retried with the same id, which the last error carries", async () => {
  const silent = await startReceiver(() => undefined);
  const bodies = [];
  const recording = (url, request) => bodies.push(JSON.parse(request.body)) && fetch(url, request);
  const client = new ReknockClient({
    url: silent.url,
    token: "t",
    timeoutMs: 50,
    retries: 1,
    fetch: recording,
  });
  const error = await client.publish(EVENT).catch((thrown) => thrown);
  expect(error).toMatchObject({ status: undefined, message: expect.stringContaining("timed out") });
  expect(bodies.map(({ event_id }) => event_id)).toEqual([error.eventIds[0], error.eventIds[0]]);
});

test("the gateway's 429 is retried for any request, and a signal ends the wait", async () => {
  const gateway = await startReceiver(() => (gateway.requests.length === 1 ? 429 : 202));
  const client = new ReknockClient({ url: gateway.url, token: "t", retries: 1000 });
  await client.resendWebhook({ webhook_key: "k" });
  expect(gateway.requests).toHaveLength(2);
  gateway.answerWith(429);
  await expect(client.getHealth({}, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

test("a redirect, or a 200 from something else, is not taken for a stored event", async () => {
  const target = await startReceiver();
  const other = await startReceiver(
    (_request, response) => void response.writeHead(302, { location: target.url }).end(),
  );
  const client = new ReknockClient({ url: other.url, token: "t" });
  await expect(client.publish(EVENT)).rejects.toMatchObject({ status: 302 });
  other.answer = (_request, response) => void response.end("<html>");
  await expect(client.publish(EVENT)).rejects.toThrow("not as Reknock does");
  expect(target.requests).toEqual([]);
});

test("a refusal has its status, code and fields, and the token shows nowhere", async () => {
  const { client } = await startClient();
  const error = await client.listWebhooks({ tenant_key: "acme", staus: "sent" }).catch((thrown) => thrown);
  expect(error).toMatchObject({ status: 400, code: "OWB0000100", body: { errors: [{ field: "staus" }] } });
  expect(inspect([client, error], { depth: 9, showHidden: true })).not.toContain(ADMIN_TOKEN);
  await expect(client.deleteTenantToken({ tenant_key: "acme", token_id: ".." })).rejects.toThrow("token_id");
  await expect(client.publish({ ...EVENT, event_data: { amount: Number.NaN } })).rejects.toThrow(
    "amount is NaN",
  );
});

test("RawJson and bigint go out digit for digit, and rawData brings them back", async () => {
  const { client, receiver } = await startClient({ rawData: true });
  await client.publish({ ...EVENT, event_data: { id: 9007199254740993123n, price: new RawJson("1.10") } });
  expect(receiver.events[0].body).toContain('{"id":9007199254740993123,"price":1.10}');
  const { event_id } = await client.publish({ ...EVENT, event_data: new RawJson(DIGITS) });
  expect((await client.getEvent({ tenant_key: "acme", event_id })).event_data.text).toBe(DIGITS);
  const [newest] = await all(client.webhooks({ tenant_key: "acme" }));
  expect(stringify(newest.webhook_data)).toBe(receiver.events[1].body);
  expect(() => new RawJson('1,"tenant_key":"other"')).toThrow(SyntaxError);
});

test("rawData keeps the digits of an event type's example", async () => {
  const { client } = await startClient({ rawData: true });
  await client.putEventType({ event_type: "paid", description: "Paid", example: new RawJson(DIGITS) });
  expect((await client.getEventType({ event_type: "paid" })).example.text).toBe(DIGITS);
});

test("rawData keeps the whole body of a webhook that has a format", async () => {
  const { client, tenant, receiver } = await startClient({ rawData: true });
  await client.putFormat({ format_key: "bare", body: '{"payload":{{data}}}' });
  const { subscription_key } = await tenant.subscribe(receiver, { format: "bare" });
  await client.publish({ ...EVENT, event_data: new RawJson(DIGITS) });
  const [webhook] = await all(client.webhooks({ tenant_key: "acme", subscription_key }));
  expect(stringify(webhook.webhook_data)).toBe(`{"payload":${DIGITS}}`);
});

test("any event_data survives being read and written again", () => {
  const tricky = fc.constantFrom(
    '{"event_data": {"data": [1.0]}}',
    '"$& $1"',
    '{"__proto__": 1e999}',
    "-0.0",
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.json(), tricky)), (texts) => {
      const page = `{"data":[${texts.map((text) => `{"webhook_data":{"event_data":${text}}}`)}]}`;
      const parsed = JSON.parse(page);
      restoreRawData(page, parsed);
      expect(stringify(parsed)).toBe(page);
    }),
    { seed: 1 },
  );
});

test("iterators go through every page", async () => {
  const { client, tenant, reknock, receiver } = await startClient();
  await tenant.publishMany(7, (index) => ({ event_id: `e${index}`, references: ["r"] }));
  await (await reknock.tenant("beta")).subscribe(receiver);
  expect(await all(client.webhooks({ tenant_key: "acme", page_size: 3 }))).toEqual(
    (await tenant.list()).data,
  );
  expect((await all(client.tenants({ page_size: 1 }))).map(({ tenant_key }) => tenant_key)).toEqual(
    expect.arrayContaining(["acme", "beta"]),
  );
  expect(await all(client.subscriptions({ status: "ACTIVE", page_size: 1 }))).toHaveLength(2);
  const events = await all(client.events({ reference: "r", page_size: 3 }));
  expect(events.map(({ event_id }) => event_id).sort()).toEqual(["e0", "e1", "e2", "e3", "e4", "e5", "e6"]);
});

test("events too large for one page are iterated all the same", async () => {
  const uncompressed = (url, request) =>
    fetch(url, { ...request, headers: { ...request.headers, "accept-encoding": "identity" } });
  const { client, tenant } = await startClient({ fetch: uncompressed });
  for (let count = 0; count < 14; count++) await tenant.publish({ event_data: '"'.repeat(125_000) });
  await expect(client.listWebhooks({ tenant_key: "acme" })).rejects.toThrow("page_size");
  expect(await all(client.webhooks({ tenant_key: "acme" }))).toHaveLength(14);
});
