import { describe, expect, test } from "vitest";
import { ROUTES } from "../../functions/api/routes/index.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { DAY, HOUR, MINUTE, SECOND, startReknock, startScene } from "../support/reknock.ts";
import { GUARDED, PAYLOAD, REFERENCE, startWithEverything } from "./every-route.ts";

const FORBIDDEN = [403, "OWB0000102"];
const SECRETS = ["getSecret", "getWebhookRequest"];
const SENDING_AGAIN = ["resendWebhook", "replayWebhook", "replayEvent", "recoverSubscription"];
const STOPPING = ["cancel", "eraseEvent", "pauseTenant", "resumeTenant"];

const isRead = ({ method, operationId }) => method === "GET" && !SECRETS.includes(operationId);
const auditOf = ({ logs }) => logs.filter(({ log }) => log === "audit");

describe("every route", () => {
  test("but the contract's public ones needs a token", () => {
    const open = ROUTES.filter(({ access }) => access === "public").map(({ path }) => path);
    expect(open.filter((path) => !path.startsWith("/portal/")).sort()).toEqual([
      "/console",
      "/health",
      "/openapi.json",
      "/portal",
    ]);
  });

  test("refuses a token that is missing, wrong, expired, revoked or a deleted tenant's", async () => {
    const { reknock, admin, tenant, issue, link, expectRefusals } = await startWithEverything();
    const revoked = async (path) => {
      const { token, token_id } = (await admin.post(path)).body;
      expect((await admin.delete(`${path}/${token_id}`)).status).toBe(204);
      return token;
    };
    const revokedLink = await link("acme");
    await admin.delete("/v1/tenants/acme/portal-links");
    const expired = await link("acme", { expires_in: 1 });
    const revokedConsole = await issue("/v1/console-links");
    const openedByIt = await link("acme", {}, revokedConsole);
    await admin.delete("/v1/console-links");
    const expiredConsole = await issue("/v1/console-links", { expires_in: 1 });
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
      revokedConsole,
      openedByIt,
      expiredConsole,
      (await issue("/v1/publish-tokens")).replace("rk_publish", "rk_support"),
      deleted,
      await revoked("/v1/tenants/acme/tokens"),
      await revoked("/v1/publish-tokens"),
      await revoked("/v1/support-tokens"),
    ]) {
      await expectRefusals(GUARDED, token, [401, "OWB0000101"]);
    }
  });

  test("refuses a token of the wrong kind", async () => {
    const { admin, tenant, link, expectRefusals } = await startWithEverything();
    const publisher = (await admin.post("/v1/publish-tokens")).body.token;
    const [portal, readOnly] = [await link("acme"), await link("acme", { read_only: true })];
    await expectRefusals(
      GUARDED.filter(({ access }) => access !== "publish"),
      publisher,
      FORBIDDEN,
    );
    for (const token of [tenant.token, portal])
      await expectRefusals(
        GUARDED.filter(({ access }) => access !== "tenant"),
        token,
        FORBIDDEN,
      );
    await expectRefusals(
      GUARDED.filter((route) => !isRead(route) || route.access !== "tenant"),
      readOnly,
      FORBIDDEN,
    );
  });

  test.for([
    ["a support token", "/v1/support-tokens", {}, ["createPortalLink", "createConsoleLink"]],
    ["a read-only console link", "/v1/console-links", { read_only: true }, ["createPortalLink"]],
    ["a console link", "/v1/console-links", {}, ["createPortalLink", ...SENDING_AGAIN, ...STOPPING]],
  ])(
    "gives %s, and its portal, their powers and no secret, and logs each use",
    async ([, path, terms, changes]) => {
      for (const inPortal of [false, true]) {
        const { reknock, secrets, aim, issue, link, expectRefusals } = await startWithEverything();
        const own = await issue(path, terms);
        const token = inPortal ? await link("acme", {}, own) : own;
        const allowed = GUARDED.filter(
          (route) =>
            (isRead(route) || changes.includes(route.operationId)) &&
            (!inPortal || route.access === "tenant"),
        );
        await expectRefusals(
          GUARDED.filter((route) => !allowed.includes(route)),
          token,
          FORBIDDEN,
          "acme",
        );
        const [, kind, , id] = token.split("_");
        for (const route of allowed) {
          reknock.logs.length = 0;
          const { status, text } = await aim(route, token, "acme");
          expect(status, route.operationId).toBeLessThan(300);
          expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
          expect(auditOf(reknock)[0]?.actor, route.operationId).toContain(`${kind}:${id}`);
        }
      }
    },
  );

  test("that changes something or shows a secret, publishing and polling aside, writes an audit line", async () => {
    const { reknock, aim } = await startWithEverything();
    const silent = [];
    for (const route of GUARDED.filter((route) => !isRead(route))) {
      reknock.logs.length = 0;
      expect((await aim(route, ADMIN_TOKEN, "acme")).status, route.operationId).toBeLessThan(300);
      if (!auditOf(reknock).some(({ actor }) => actor === "admin")) silent.push(route.operationId);
    }
    const traffic = ["publish", "publishBatch", "poll", "acknowledge", "release"];
    expect(silent.sort()).toEqual([...traffic, "previewFormat", "previewFilter"].sort());
  });

  test("shows another tenant's token nothing", async () => {
    const { reknock, admin, aim, issue, link, subscription, expectRefusals } = await startWithEverything();
    const routes = GUARDED.filter(({ access }) => access === "tenant");
    const { job_key } = (await admin.post("/v1/cancellations", { event_type: "other" })).body;
    const other = await reknock.tenant("other");
    const openedByStaff = await link("other", {}, await issue("/v1/console-links"));
    const mayAll = [other.token, await link("other")];
    await expectRefusals(routes.filter(isRead), openedByStaff, [400, "OWB0000005"], "acme");
    for (const token of [...mayAll, openedByStaff]) {
      expect((await admin.get(`/v1/jobs/${job_key}`, { token })).status).toBe(404);
      for (const path of [
        `/v1/events?reference=${REFERENCE}`,
        "/v1/webhook-subscriptions?status=ACTIVE",
        "/v1/webhook-subscriptions?failing=true",
      ])
        expect((await admin.get(path, { token })).body.data).toEqual([]);
    }
    for (const token of mayAll) {
      await expectRefusals(routes, token, [400, "OWB0000005"], "acme");
      for (const route of routes) {
        const { status, text } = await aim(route, token);
        // Formats and event types are the platform's, and every tenant may read them.
        if (/\{(?!format_key|event_type)/.test(route.path))
          expect([route.operationId, status]).toEqual([route.operationId, 404]);
        expect(text).not.toMatch(new RegExp(`acme|${subscription.subscription_key}`));
      }
    }
  });

  test("keeps secrets, tokens and payloads out of the log, even when storage fails", async () => {
    const { reknock, tenant, secrets, aim } = await startWithEverything();
    const hidden = [ADMIN_TOKEN, tenant.token.slice(-48), ...secrets, PAYLOAD, REFERENCE];
    for (const broken of [true, false]) {
      reknock.aws.breakWhen(({ operation }) => broken && !operation.includes("Get"));
      for (const route of GUARDED) {
        const { body } = await aim(route, ADMIN_TOKEN, "acme");
        hidden.push(...[body?.token, body?.secret].filter(Boolean));
      }
      await reknock.advance(HOUR);
    }
    const log = JSON.stringify(reknock.logs);
    expect([
      log.includes('"fault"'),
      hidden.length > 15,
      hidden.filter((text) => log.includes(text)),
    ]).toEqual([true, true, []]);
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
