import fc from "fast-check";
import { expect, test } from "vitest";
import { CHOSEN_NAMES } from "../../functions/api/paths.ts";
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
  const { webhook_key } = await publishOne({ event_id: "a", references: ["1"] });
  const nasty = fc.constantFrom(
    "",
    "\0",
    "\ud800",
    "%",
    "%00",
    "#",
    "-",
    "..",
    "~",
    "+",
    "{{",
    "{{data.}}",
    "true",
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
    fc.array(text),
  );
  const known = {
    tenant_key: "other",
    subscription_key: subscription.subscription_key,
    webhook_key,
    event_id: "a",
  };
  // Any URL that a subscription gets stays on loopback.
  const url = text.map((path) => `http://127.0.0.1:1/${path}`);

  const some = (names, values) =>
    names.length ? fc.dictionary(fc.constantFrom(...names), values, { maxKeys: 2 }) : fc.constant({});
  const within = (names, base = {}) => some(names, text).map((fields) => ({ ...base, ...fields }));
  const login = { token_url: "http://127.0.0.1:1/token", client_id: "a", client_secret: "b" };
  const nested = {
    tls: within(["ca", "cert", "key", "certificate_key"]),
    oauth2: within(["client_id", "client_secret", "scope", "audience", "auth_method"], login),
    signature: within(["signs", "encoding"], {
      algorithm: "hmac-sha256",
      signs: "{{body}}",
      encoding: "hex",
    }),
    event: within(["event_id", "event_type", "event_datetime"], tenant.eventOf()),
  };
  // What a route needs, so that the fields beside it are reached.
  const bases = {
    publish: tenant.eventOf(),
    putFormat: { body: "{{data}}" },
    previewFormat: { format: "standard", event: tenant.eventOf(), secret: "s" },
    cancel: { event_type: "other" },
  };

  const requestFor = (route) => {
    const fields = (schema) => Object.keys(schema?.shape ?? {}).filter((name) => name !== "url");
    const schema = route.body ?? route.documentedBody;
    const objects = Object.entries(nested).filter(([name]) => fields(schema).includes(name));
    const changes = fc.oneof(
      some(fields(schema), value),
      ...objects.map(([name, object]) => fc.record({ [name]: object })),
    );
    return fc.record({
      route: fc.constant(route),
      // A deletion must not take away what the other requests name.
      param: route.method === "DELETE" ? nasty : fc.option(text, { freq: 2 }),
      inQuery: fc.boolean(),
      query: some(fields(route.query), text),
      url: schema?.shape?.url ? url : fc.constant(undefined),
      body: changes.map((body) => ({ ...bases[route.operationId], ...body })),
    });
  };
  const routes = ROUTES.filter(({ access }) => access !== "public");
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(...routes.map(requestFor)),
      async ({ route, param, inQuery, query, url, body }) => {
        const search = new URLSearchParams({
          ...query,
          ...((route.access === "tenant" || route.query?.shape.tenant_key) && { tenant_key: "acme" }),
        });
        const path = route.path.replace(/\{(\w+)\}/g, (_, name) => {
          const given = param ?? known[name] ?? "x";
          if (!inQuery || !CHOSEN_NAMES.includes(name)) return given.replaceAll("?", "");
          search.set(name, given);
          return "-";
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
      },
    ),
    { ...SEEDED, numRuns: 2000 },
  );
});
