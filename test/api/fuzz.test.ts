import fc from "fast-check";
import { expect, test } from "vitest";
import { ROUTES } from "../../functions/api/routes/index.ts";
import { createdAtOf, newWebhookId, webhookIdOf, webhookKeyOf } from "../../functions/model/ids.ts";
import { parseTime } from "../../functions/model/time.ts";
import { childrenOf } from "../../functions/requests/raw-json.ts";
import { gatewayEvent } from "../../local/gateway.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { startScene } from "../support/reknock.ts";

const SEEDED = { seed: 20270101, numRuns: 1000 };
const space = fc.string({ unit: fc.constantFrom(" ", "\t", "\r", "\n"), maxLength: 3 });

test("raw members are cut exactly, whatever they hold and whatever space surrounds them", () => {
  const member = fc.tuple(
    fc.string({ unit: "binary" }),
    fc.jsonValue({ stringUnit: "binary" }),
    space,
    fc.nat(3),
  );
  fc.assert(
    fc.property(fc.array(member), (members) => {
      const texts = members.map(([, value, , indent]) => JSON.stringify(value, null, indent));
      const written = members.map(([name, , gap], index) =>
        [JSON.stringify(name), ":", texts[index], ""].join(gap),
      );
      expect([...childrenOf(`{${written.join(",")}}`)].map(({ name, text }) => [name, text])).toEqual(
        members.map(([name], index) => [name, texts[index]]),
      );
      expect([...childrenOf(` [${texts.join(" ,\n")}]`)].map(({ text }) => text)).toEqual(texts);
    }),
    SEEDED,
  );
});

test("a time with any offset reads as the same instant", () => {
  const instant = fc.integer({ min: 86_400, max: 4_000_000_000 }).map((seconds) => seconds * 1000);
  fc.assert(
    fc.property(instant, fc.integer({ min: -1439, max: 1439 }), (at, minutes) => {
      const offset =
        (minutes < 0 ? "-" : "+") + new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
      expect(parseTime(new Date(at + minutes * 60_000 + 999).toISOString().replace("Z", offset))).toBe(at);
    }),
    SEEDED,
  );
});

test("a webhook key is a UUID v4 that yields its id, and ids sort by creation", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2 ** 42 - 2 }), (at) => {
      const ids = [newWebhookId(at), newWebhookId(at), newWebhookId(at + 1)];
      const key = webhookKeyOf(ids[0]);
      expect(key).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
      expect([webhookIdOf(key.toUpperCase()), createdAtOf(ids[0]), ids.toSorted()]).toEqual([
        ids[0],
        at,
        ids,
      ]);
    }),
    SEEDED,
  );
});

test("no request gets a 5xx", async () => {
  const { reknock, tenant, subscription, publishOne } = await startScene();
  const { webhook_key } = await publishOne({ event_id: "a" });
  const nasty = fc.constantFrom(
    "",
    "\0",
    "\ud800",
    "%",
    "%00",
    "#",
    "__proto__",
    "constructor",
    "x".repeat(3000),
    "9999-12-31T23:59:59-23:59",
    "0000-01-01",
    "-1",
    "1",
    "99999999999",
  );
  const text = fc.oneof(nasty, fc.string({ unit: "binary", maxLength: 8 }));
  const value = fc.oneof(
    text,
    fc.jsonValue({ maxDepth: 2 }),
    fc.dictionary(text, fc.oneof(text, fc.array(text))),
    fc.array(fc.integer()),
  );
  const known = {
    tenant_key: "other",
    subscription_key: subscription.subscription_key,
    webhook_key,
    event_id: "a",
  };
  // Any URL that a subscription gets stays on loopback.
  const url = text.map((path) => `http://127.0.0.1:1/${path}`);

  const requestFor = (route) => {
    const fields = (schema) => Object.keys(schema?.shape ?? {}).filter((name) => name !== "url");
    const some = (names, values) =>
      names.length ? fc.dictionary(fc.constantFrom(...names), values, { maxKeys: 2 }) : fc.constant({});
    const base = route.path === "/v1/events" ? tenant.eventOf() : {};
    return fc.record({
      route: fc.constant(route),
      param: fc.option(text, { freq: 2 }),
      query: some(fields(route.query), text),
      url: (route.body ?? route.documentedBody)?.shape?.url ? url : fc.constant(undefined),
      body: some(fields(route.body ?? route.documentedBody), value).map((body) => ({ ...base, ...body })),
    });
  };
  const routes = ROUTES.filter(({ method, access }) => method !== "DELETE" && access !== "public");
  await fc.assert(
    fc.asyncProperty(fc.oneof(...routes.map(requestFor)), async ({ route, param, query, url, body }) => {
      const path = route.path.replace(/\{(\w+)\}/g, (_, name) =>
        (param ?? known[name] ?? "x").replaceAll("?", ""),
      );
      const search = new URLSearchParams({
        ...query,
        ...(route.access === "tenant" && { tenant_key: "acme" }),
      });
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
      const event = gatewayEvent({
        method: route.method,
        target: `${path}?${search}`,
        headers,
        body: Buffer.from(JSON.stringify({ ...body, url })),
      });
      const { statusCode } = await reknock.functions.api(event);
      expect([statusCode < 500, reknock.logs.filter(({ log }) => log === "fault")]).toEqual([true, []]);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});
