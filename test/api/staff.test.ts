import { expect, test } from "vitest";
import { apiAt } from "../support/api.ts";
import { MINUTE, SECOND, startScene } from "../support/reknock.ts";

const CONSOLE = "/v1/console-links";
const PORTAL = "/v1/tenants/acme/portal-links";

async function startDesk(options = {}) {
  const scene = await startScene(options);
  const { admin, url } = scene.reknock;
  /** A new token, and the API as its holder. */
  async function open(issuer, path, body = {}) {
    const { status, body: made } = await issuer.post(path, body);
    expect(status).toBe(201);
    const api = apiAt(url, made.token);
    return { ...made, ...api, me: async () => (await api.get("/v1/me")).body };
  }
  return { ...scene, admin, open };
}

test("staff read every tenant, with URLs masked", async () => {
  const { admin, open, tenant, receiver, publishOne } = await startDesk();
  const { path } = await tenant.subscribe({ url: `${receiver.url}?key=s3cret` }, { event_types: ["a"] });
  await publishOne({ event_type: "a" });
  const { webhook_key } = (await tenant.list(`subscription_key=${path.split("/").at(-1)}`)).data[0];
  const desk = await open(admin, CONSOLE);
  for (const staff of [await open(admin, "/v1/support-tokens"), desk, await open(desk, PORTAL)]) {
    for (const read of [path, "/v1/webhook-subscriptions", `/v1/webhooks/${webhook_key}/attempts`]) {
      const { text } = await staff.get(`${read}?tenant_key=acme`);
      expect([text.includes("?key="), text.includes("s3cret")]).toEqual([true, false]);
    }
  }
  const { text } = await desk.get("/v1/webhook-subscriptions?status=ACTIVE");
  expect([text.includes("?key="), text.includes("s3cret")]).toEqual([true, false]);
});

test("a link has no more rights and no longer a life than the token that opened it", async () => {
  const { reknock, admin, open } = await startDesk();
  const support = await open(admin, "/v1/support-tokens");
  expect(await support.me()).toMatchObject({
    kind: "support",
    read_only: true,
    staff: true,
    expires_at: null,
  });

  const looking = await open(support, CONSOLE, { read_only: false });
  expect(looking).toMatchObject({ read_only: true, url: `${reknock.url}/console#token=${looking.token}` });
  expect(await looking.me()).toMatchObject({ kind: "console", read_only: true, tenant_key: null });
  for (const issuer of [support, looking])
    expect(await (await open(issuer, PORTAL)).me()).toMatchObject({ kind: "portal", read_only: true });

  const acting = await open(admin, CONSOLE, { expires_in: 60 });
  const portal = await open(acting, PORTAL, { expires_in: 3600 });
  expect(await portal.me()).toMatchObject({ read_only: false, staff: true, expires_at: acting.expires_at });
  expect((await open(acting, PORTAL, { read_only: true })).read_only).toBe(true);
  expect(await (await open(admin, PORTAL)).me()).toMatchObject({ staff: false });
  reknock.clock.at += MINUTE + SECOND;
  for (const link of [acting, portal])
    expect((await link.me()).errors).toEqual([{ field: "token", message: "has expired" }]);
});

test("revoking a token ends the links that were opened through it, and no others", async () => {
  const { admin, open } = await startDesk();
  const support = await open(admin, "/v1/support-tokens");
  const looking = await open(support, CONSOLE);
  const acting = await open(admin, CONSOLE);
  const links = [support, looking, await open(looking, PORTAL), acting, await open(acting, PORTAL)];
  links.push(await open(admin, PORTAL));
  const working = () => Promise.all(links.map(async (link) => (await link.get("/v1/me")).status === 200));

  expect((await admin.get("/v1/support-tokens")).body.data).toMatchObject([{ token_id: support.token_id }]);
  await admin.delete(`/v1/support-tokens/${support.token_id}`);
  expect(await working()).toEqual([false, false, false, true, true, true]);
  await admin.delete(CONSOLE);
  expect(await working()).toEqual([false, false, false, false, false, true]);
  for (const link of links.slice(0, -1))
    expect((await link.me()).errors).toEqual([{ field: "token", message: "was revoked" }]);
  expect((await (await open(admin, CONSOLE)).me()).kind).toBe("console");
});

test("the audit log names the staff member behind each read and change, whatever a later link claims", async () => {
  const { reknock, admin, open, publishOne } = await startDesk();
  await publishOne({ event_id: "a/b" });
  const support = await open(admin, "/v1/support-tokens");
  const looking = await open(support, CONSOLE, { actor: "bia" });
  const portal = await open(await open(admin, CONSOLE, { actor: "ana" }), PORTAL, { actor: "someone else" });
  reknock.logs.length = 0;
  await support.get("/v1/events/-?event_id=a/b&tenant_key=acme");
  await looking.get("/v1/tenants?prefix=ac");
  await portal.get("/v1/stats");
  await portal.post("/v1/events/-/replay?event_id=a/b");
  await admin.get("/v1/tenants");
  const asAna = expect.stringMatching(/^portal:\w+:ana$/);
  expect(reknock.logs.filter(({ log }) => log === "audit")).toMatchObject([
    { action: "support.read", actor: `support:${support.token_id}`, tenant: "acme", path: "/v1/events/a/b" },
    { actor: expect.stringMatching(`^console:\\w+:support:${support.token_id}:bia$`), filters: "prefix" },
    { action: "support.read", actor: asAna, tenant: "acme", operation: "getStats" },
    { action: "webhook.replayed", actor: asAna },
  ]);
});
