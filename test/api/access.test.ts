import { describe, expect, test } from "vitest";
import { ROUTES } from "../../functions/api/routes/index.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { DAY, HOUR, MINUTE, SECOND, startReknock, startScene } from "../support/reknock.ts";

const GUARDED = ROUTES.filter(({ access }) => access !== "public");
const PAYLOAD = "payload-of-acme";

/** A tenant with one of everything, and a way to aim any route at it. */
async function victim() {
  const scene = await startScene({ answer: () => 500 });
  const { reknock, tenant, subscription, receiver, publishOne } = scene;
  const { admin } = reknock;
  const values = {
    tenant_key: "acme",
    event_id: "a",
    webhook_key: (await publishOne({ event_id: "a", event_data: PAYLOAD })).webhook_key,
    subscription_key: subscription.subscription_key,
    job_key: (await tenant.post(`${subscription.path}/recover`, { since: "2020-01-01" })).body.job_key,
    token_id: (await admin.get("/v1/tenants/acme/tokens")).body.data[0].token_id,
  };
  const bodies = {
    publish: tenant.eventOf(),
    publishBatch: { events: [tenant.eventOf()] },
    createSubscription: { url: receiver.url, verify: false },
    recoverSubscription: { since: "2020-01-01" },
  };
  const aim = (route, token, query = "") =>
    admin.call(
      route.method,
      route.path.replace(/\{(\w+)\}/g, (_, name) => values[name]) + query,
      bodies[route.operationId],
      { token },
    );
  const link = async (key, body = {}) =>
    (await admin.post(`/v1/tenants/${key}/portal-links`, body)).body.token;

  /** Tries routes, and checks that nothing was written or sent. */
  async function expectRefusals(routes, token, expected, query = "") {
    reknock.aws.reset();
    for (const route of routes) {
      const { status, body } = await aim(route, token, query);
      expect([route.operationId, status, body.code]).toEqual([route.operationId, ...expected]);
    }
    expect(reknock.aws.calls.filter(({ operation }) => !operation.includes("Get"))).toEqual([]);
    expect(receiver.requests).toHaveLength(1);
  }
  return { ...scene, admin, aim, link, expectRefusals };
}

describe("every route", () => {
  test("but the contract's public ones needs a token", () => {
    const open = ROUTES.filter(({ access }) => access === "public").map(({ path }) => path);
    expect(open.filter((path) => !path.startsWith("/portal/")).sort()).toEqual([
      "/health",
      "/openapi.json",
      "/portal",
    ]);
  });

  test("refuses a token that is missing, wrong, expired, revoked or a deleted tenant's", async () => {
    const { reknock, admin, tenant, link, expectRefusals } = await victim();
    const revoked = async (path) => {
      const { token, token_id } = (await admin.post(path)).body;
      expect((await admin.delete(`${path}/${token_id}`)).status).toBe(204);
      return token;
    };
    const revokedLink = await link("acme");
    await admin.delete("/v1/tenants/acme/portal-links");
    const expired = await link("acme", { expires_in: 1 });
    reknock.clock.at += SECOND;
    const deleted = (await reknock.tenant("gone")).token;
    await admin.delete("/v1/tenants/gone");
    const forged = tenant.token.slice(0, -8) + "0".repeat(8);
    const promoted = tenant.token.replace("rk_tenant", "rk_publish");
    for (const token of [
      null,
      "wrong",
      forged,
      promoted,
      expired,
      revokedLink,
      deleted,
      await revoked("/v1/tenants/acme/tokens"),
      await revoked("/v1/publish-tokens"),
      await revoked("/v1/support-tokens"),
    ]) {
      await expectRefusals(GUARDED, token, [401, "OWB0000101"]);
    }
  });

  test("refuses a token of the wrong kind", async () => {
    const { admin, tenant, link, expectRefusals } = await victim();
    const forbidden = [403, "OWB0000102"];
    const publisher = (await admin.post("/v1/publish-tokens")).body.token;
    const [portal, readOnly] = [await link("acme"), await link("acme", { read_only: true })];
    await expectRefusals(
      GUARDED.filter(({ access }) => access !== "publish"),
      publisher,
      forbidden,
    );
    for (const token of [tenant.token, portal])
      await expectRefusals(
        GUARDED.filter(({ access }) => access !== "tenant"),
        token,
        forbidden,
      );
    await expectRefusals(
      GUARDED.filter(({ method, path }) => method !== "GET" || path.endsWith("/secret")),
      readOnly,
      forbidden,
    );
  });

  test("shows another tenant's token nothing", async () => {
    const { reknock, aim, link, subscription, expectRefusals } = await victim();
    const routes = GUARDED.filter(({ access }) => access === "tenant");
    for (const token of [(await reknock.tenant("other")).token, await link("other")]) {
      await expectRefusals(routes, token, [400, "OWB0000005"], "?tenant_key=acme");
      for (const route of routes) {
        const { status, text } = await aim(route, token);
        if (route.path.includes("{")) expect([route.operationId, status]).toEqual([route.operationId, 404]);
        expect(text).not.toMatch(new RegExp(`acme|${subscription.subscription_key}`));
      }
    }
  });

  test("keeps secrets, tokens and payloads out of the log, even when storage fails", async () => {
    const { reknock, tenant, subscription, aim } = await victim();
    const hidden = [ADMIN_TOKEN, tenant.token.slice(-48), subscription.secret, PAYLOAD];
    const deletesLast = GUARDED.toSorted((a, b) => (a.method === "DELETE") - (b.method === "DELETE"));
    for (const broken of [true, false]) {
      reknock.aws.breakWhen(({ operation }) => broken && !operation.includes("Get"));
      for (const route of deletesLast) {
        const { body } = await aim(route, ADMIN_TOKEN, route.access === "tenant" ? "?tenant_key=acme" : "");
        hidden.push(...[body?.token, body?.secret].filter(Boolean));
      }
      await reknock.advance(HOUR);
    }
    const log = JSON.stringify(reknock.logs);
    expect([log.includes('"fault"'), hidden.length > 8, hidden.filter((text) => log.includes(text))]).toEqual(
      [true, true, []],
    );
  });
});

test("the errors taken from QI Tech are exact", async () => {
  const { tenant } = await startScene();
  for (const key of ["46804f32-101e-4702-8fbc-c2dbc4c2caec", "nonsense"]) {
    expect(await tenant.get(`/v1/webhooks/${key}`)).toMatchObject({
      status: 404,
      body: {
        code: "OWB0000001",
        title: "Not Found",
        description: "Webhook not found.",
        translation: "Webhook não encontrado.",
      },
    });
  }
  expect((await tenant.get("/v1/webhooks?tenant_key=other")).body).toEqual({
    code: "OWB0000005",
    title: "Bad Request",
    description: "You do not have access to this tenant.",
    translation: "Você não tem acesso a este tenant.",
  });
});

test("tenants are created, renamed and listed in pages", async () => {
  const { admin } = await startReknock();
  const statuses = [];
  for (const [key, body] of [
    ["b", { name: "B" }],
    ["a-1"],
    ["a"],
    ["b"],
    ["a", { name: "A" }],
    ["_mine"],
    ["_platform"],
  ]) {
    statuses.push((await admin.put(`/v1/tenants/${key}`, body)).status);
  }
  expect(statuses).toEqual([201, 201, 201, 200, 200, 400, 400]);
  const first = (await admin.get("/v1/tenants?page_size=1")).body;
  const rest = (await admin.get(`/v1/tenants?cursor=${first.pagination.next_cursor}`)).body;
  expect([...first.data, ...rest.data].map(({ tenant_key, name }) => [tenant_key, name])).toEqual([
    ["a", "A"],
    ["a-1", null],
    ["b", "B"],
  ]);
  expect(rest.pagination.next_cursor).toBeNull();
});

test("the admin token rotates without downtime, and the old one ends after a day", async () => {
  const { admin, standIns, env, advance } = await startReknock();
  const statuses = () =>
    Promise.all(
      [ADMIN_TOKEN, "new"].map(async (token) => (await admin.get("/v1/tenants", { token })).status),
    );
  expect(await statuses()).toEqual([200, 401]);
  standIns.secrets.put(env.REKNOCK_ADMIN_TOKEN_SECRET, "new");
  await advance(5 * SECOND);
  expect(await statuses()).toEqual([200, 200]);
  await advance(DAY + MINUTE);
  expect(await statuses()).toEqual([401, 200]);
});
