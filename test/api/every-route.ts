import { expect } from "vitest";
import { ROUTES } from "../../functions/api/routes/index.ts";
import { certify } from "../outbound/certify.ts";
import { startScene } from "../support/reknock.ts";

export const PAYLOAD = "payload-of-acme";
export const REFERENCE = "reference-of-acme";
const URL_SECRET = "s3cret-in-the-url";
const CLIENT_SECRET = "s3cret-of-the-client";

const rankOf = ({ method, operationId }) =>
  ["pauseTenant", "DELETE", "deleteTenant"].findLastIndex((name) => name === method || name === operationId);

/** In an order in which each can succeed. */
export const GUARDED = ROUTES.filter(({ access }) => access !== "public").sort(
  (a, b) => rankOf(a) - rankOf(b),
);

const { cert, key } = certify({ name: "platform", endsInDays: 365 });
const renewed = certify({ name: "platform", endsInDays: 730 });

/** A tenant with one of everything, and a request that would succeed for each route. */
export async function startWithEverything() {
  const scene = await startScene();
  const { reknock, tenant, subscription, receiver, publishOne } = scene;
  const { admin } = reknock;
  await tenant.patch(subscription.path, { url: `${receiver.url}?key=${URL_SECRET}`, verify: false });
  const oauth2 = {
    token_url: `${receiver.url}?key=${URL_SECRET}`,
    client_id: "a",
    client_secret: CLIENT_SECRET,
  };
  await tenant.subscribe(
    { url: "https://localhost:1/" },
    { event_types: ["none"], oauth2, tls: { cert, key } },
  );
  const sent = await publishOne();
  receiver.answer = ({ path }, response) => void response.writeHead(500).end(`Cannot POST ${path}`);
  const open = await publishOne({ event_id: "a", event_data: PAYLOAD, references: [REFERENCE] });
  const values = {
    tenant_key: "acme",
    event_id: "a",
    webhook_key: open.webhook_key,
    subscription_key: subscription.subscription_key,
    job_key: (await tenant.post(`${subscription.path}/recover`)).body.job_key,
    token_id: (await admin.post("/v1/tenants/acme/tokens")).body.token_id,
    format_key: "ours",
    certificate_key: "ours",
    event_type: "paid",
  };
  await admin.put("/v1/event-types/paid", { description: "Paid", example: {} });
  await admin.put("/v1/formats/ours", { body: "{{data}}" });
  await admin.put("/v1/client-certificates/ours", { cert, key });
  const { subscription_key } = await tenant.subscribe({}, { type: "poll", event_types: ["none"] });
  const ownValues = {
    poll: { subscription_key },
    acknowledge: { subscription_key },
    release: { subscription_key },
    replayWebhook: { webhook_key: sent.webhook_key },
    deletePublishToken: (await admin.post("/v1/publish-tokens")).body,
    deleteSupportToken: (await admin.post("/v1/support-tokens")).body,
  };
  const queries = { findEvents: { reference: REFERENCE }, eraseEvent: { tenant_key: "acme" } };
  const bodies = {
    publish: tenant.eventOf(),
    publishBatch: { events: [tenant.eventOf()] },
    createSubscription: { url: receiver.url, verify: false },
    updateSubscription: { timeout_seconds: 3 },
    cancel: { reference: "of-nobody" },
    acknowledge: { webhook_keys: [] },
    release: { webhook_keys: [] },
    putEventType: { description: "Paid in full", example: {} },
    putCatalogue: { complete: false },
    previewFilter: { event_type: "paid" },
    putTenant: { name: "Acme" },
    putFormat: { body: "[{{data}}]" },
    previewFormat: { format: "ours", event: tenant.eventOf(), secret: "s" },
    putClientCertificate: { cert: renewed.cert, key: renewed.key },
  };

  /** `tenant_key` goes to the routes that take it in the query. */
  function aim({ method, path, access, operationId }, token, tenant_key = undefined) {
    const named = { ...values, ...ownValues[operationId] };
    const query = new URLSearchParams({
      ...queries[operationId],
      ...(tenant_key && access === "tenant" && { tenant_key }),
    });
    const target = `${path.replace(/\{(\w+)\}/g, (_, name) => named[name])}?${query}`;
    return admin.call(method, target, bodies[operationId], { token });
  }

  /** Tries routes, and checks that nothing was written or sent. */
  async function expectRefusals(routes, token, expected, tenant_key = undefined) {
    reknock.aws.reset();
    const before = receiver.requests.length;
    for (const route of routes) {
      const { status, body } = await aim(route, token, tenant_key);
      expect([route.operationId, status, body?.code]).toEqual([route.operationId, ...expected]);
    }
    expect(reknock.aws.calls.filter(({ operation }) => !operation.includes("Get"))).toEqual([]);
    expect(receiver.requests).toHaveLength(before);
  }

  const issue = async (path, body = {}, token = undefined) =>
    (await admin.post(path, body, { token })).body.token;
  const link = (tenantKey, body = {}, token = undefined) =>
    issue(`/v1/tenants/${tenantKey}/portal-links`, body, token);
  const secrets = [
    URL_SECRET,
    CLIENT_SECRET,
    subscription.secret,
    ...[key, renewed.key].map((pem) => pem.split("\n")[5].trim()),
  ];
  return { ...scene, admin, aim, issue, link, expectRefusals, secrets };
}
