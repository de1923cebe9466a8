import { GetItemCommand, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { marshall } from "@aws-sdk/util-dynamodb";
import { expect, test } from "vitest";
import { startScene } from "../support/reknock.ts";

const TENANT = { pk: { S: "T#acme" }, sk: { S: "tenant" } };
const filler = (count) => Array.from({ length: count }, (_, index) => `${index}`.padEnd(100, "x"));
/** Nearly the most that one subscription may have. It wants the events whose `n` is its own. */
const largeRule = (n) => ({ event_types: ["payment.*", ...filler(39)], filter: { n: [n, ...filler(19)] } });

async function fullTenant(ruleOf) {
  const scene = await startScene({ subscription: ruleOf(0) });
  const { reknock, tenant, receiver } = scene;
  const subscriptions = [scene.subscription];
  for (let n = 1; n < 50; n++) subscriptions.push(await tenant.subscribe(receiver, ruleOf(n)));
  const TableName = reknock.storage.tableName;
  const get = async (Key) =>
    (await reknock.dynamodb.send(new GetItemCommand({ TableName, Key, ConsistentRead: true }))).Item;
  return {
    ...scene,
    subscriptions,
    get,
    put: (Item) => reknock.dynamodb.send(new PutItemCommand({ TableName, Item })),
    /** Whom an event reaches, and what its publish reads. */
    async publish(n) {
      reknock.aws.reset();
      const { webhooks } = await tenant.publish({ event_data: { n } });
      const { calls } = reknock.aws;
      const keys = calls.flatMap(({ operation, input }) =>
        operation === "GetItem" ? input.Key : (input.RequestItems?.[TableName].Keys ?? []),
      );
      return {
        reached: webhooks.map((webhook) =>
          subscriptions.findIndex((one) => one.subscription_key === webhook.subscription_key),
        ),
        rounds: Math.max(...calls.map(({ round }) => round)),
        // Whether types are enforced is read once in 10 seconds, and not for each publish.
        items: keys.filter(({ sk }) => sk.S !== "enforcing").length,
        // As DynamoDB's JSON, which is larger than what it bills.
        isTenantSmall: JSON.stringify(await get(TENANT)).length < 12 * 1024,
      };
    },
  };
}

const little = (...reached) => ({ reached, rounds: 4, items: 1 + reached.length, isTenantSmall: true });

test("fifty ordinary rules cost a publish no read but the tenant's", async () => {
  const { publish } = await fullTenant((n) => ({ event_types: ["payment.*"], filter: { n } }));
  expect(await publish(49)).toEqual(little(49));
});

test("fifty of the largest are read once, and then only the one that changes", async () => {
  const { tenant, subscriptions, publish } = await fullTenant(largeRule);
  expect((await publish(7)).reached).toEqual([7]);
  expect(await publish(8)).toEqual(little(8));

  await tenant.patch(subscriptions[3].path, largeRule(8));
  expect(await publish(8)).toMatchObject({ reached: [3, 8], items: 4 });
  expect(await publish(8)).toEqual(little(3, 8));
  expect((await publish(3)).reached).toEqual([]);
});

test("a full tenant of format 1 keeps its rules, and shrinks at its first publish", async () => {
  const { tenant, subscriptions, get, put, publish } = await fullTenant(() => ({}));
  const stored = await get(TENANT);
  const routes = subscriptions.map(({ subscription_key }, n) => ({
    subscriptionKey: subscription_key,
    eventTypes: largeRule(n).event_types,
    filter: [["event_data.n", largeRule(`${n}`).filter.n]],
  }));
  await put({ ...stored, ...marshall({ routes, v: 1 }) });
  for (const { subscription_key } of subscriptions) {
    const { rule, ...item } = await get({
      pk: { S: `S#${stored.space.S}` },
      sk: { S: subscription_key },
    });
    await put(item);
  }
  const before = (await tenant.get("/v1/webhook-subscriptions")).body.data;
  expect(before[5].filter).toEqual({ "event_data.n": largeRule("5").filter.n });

  expect(await publish(5)).toMatchObject({ reached: [5], isTenantSmall: true });
  await publish(4);
  expect(await publish(6)).toEqual(little(6));
  expect((await tenant.get("/v1/webhook-subscriptions")).body.data).toEqual(before);
  const changed = await tenant.patch(
    subscriptions[6].path,
    { filter: null },
    { headers: { "if-match": before[6].version } },
  );
  expect([changed.body.event_types, (await publish(5)).reached]).toEqual([before[6].event_types, [5, 6]]);
});
