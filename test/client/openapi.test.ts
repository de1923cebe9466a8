import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { OPERATIONS } from "../../client/generated/operations.ts";
import { ReknockClient } from "../../client/index.ts";
import { generateClient } from "../../scripts/client-source.ts";
import { certify } from "../outbound/certify.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { temporaryFolder } from "../support/dev-server.ts";
import { ROOT, runProgram } from "../support/docs.ts";
import { MINUTE, startReknock } from "../support/reknock.ts";

test("the served document passes Redocly's strict rules", async () => {
  const reknock = await startReknock();
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "openapi.json"), (await reknock.admin.get("/openapi.json")).text);
  const { code, stdout, stderr } = await runProgram(
    join(ROOT, "node_modules/.bin/redocly"),
    ["lint", "openapi.json", "--extends", "recommended-strict", "--format", "stylish"],
    { cwd, env: { REDOCLY_TELEMETRY: "off", REDOCLY_SUPPRESS_UPDATE_NOTICE: "true" } },
  );
  expect(code, stdout + stderr).toBe(0);
});

test("the client's generated files are those that `npm run generate` makes", async () => {
  for (const [path, source] of Object.entries(await generateClient()))
    expect(readFileSync(join(ROOT, path), "utf8"), `${path} is stale`).toBe(source);
});

/** Closes every object, so that a field which the document lacks is an error too. */
function closed(_name, schema) {
  return schema?.type === "object" && schema.properties ? { additionalProperties: false, ...schema } : schema;
}

async function exerciseEveryOperation(client, reknock) {
  const receiver = await reknock.receiver();
  const acme = { tenant_key: "acme" };
  await client.getHealth();
  await client.getIdentity();
  for (const name of [undefined, "Acme"]) await client.putTenant({ ...acme, name });
  await client.getTenant(acme);
  await client.listTenants({ page_size: 1 });
  const { token_id } = await client.createTenantToken(acme);
  await client.listTenantTokens(acme);
  await client.deleteTenantToken({ ...acme, token_id });
  const publishToken = await client.createPublishToken();
  await client.listPublishTokens();
  await client.deletePublishToken({ token_id: publishToken.token_id });
  await client.createPortalLink(acme);
  await client.revokePortalLinks(acme);
  const supportToken = await client.createSupportToken();
  await client.listSupportTokens();
  await client.deleteSupportToken({ token_id: supportToken.token_id });
  await client.createConsoleLink({ actor: "ana" });
  await client.revokeConsoleLinks();

  const settings = { url: receiver.url, retry_policy: [1, 1], filter: { n: [1] }, headers: { "x-key": "k" } };
  const { subscription_key } = await client.createSubscription({ ...acme, ...settings });
  const subscription = { ...acme, subscription_key };
  receiver.answerWith(500);
  const event = { ...acme, event_type: "paid", event_data: { n: 1 } };
  const { event_id, webhooks } = await client.publish(event);
  const webhook = { ...acme, webhook_key: webhooks[0].webhook_key };
  await client.publish({ ...event, event_id });
  await client.publish(event, { async: true });
  await client.publishBatch({ events: [event, { ...event, tenant_key: "nobody" }] });
  await client.resendWebhook(webhook);
  await reknock.advance(MINUTE);
  await client.getSubscription(subscription);
  await client.listSubscriptions(acme);
  await client.listSubscriptions({ status: "ERROR" });
  receiver.answerWith(200);
  await client.testSubscription(subscription);
  await client.updateSubscription({ ...subscription, retry_policy: "fast", filter: null, rate_limit: 9 });
  await client.getSecret(subscription);
  await client.rotateSecret(subscription);
  await client.replayWebhook(webhook);
  await client.replayEvent({ ...acme, event_id });
  const { job_key } = await client.recoverSubscription({ ...subscription, since: "2020-01-01" });
  await reknock.advance(MINUTE);
  await client.getJob({ ...acme, job_key });
  await client.getEvent({ ...acme, event_id });
  await client.getWebhook(webhook);
  await client.listAttempts(webhook);
  const { pagination } = await client.listWebhooks({ ...acme, page_size: 2 });
  await client.listWebhooks({ ...acme, cursor: pagination.next_cursor, include_data: false });
  await client.getStats(acme);
  await client.listJobs(acme);
  await client.listSubscriptions({ failing: true });
  await client.getWebhookRequest(webhook);
  const format = { format_key: "ours" };
  for (const pings of [true, false]) await client.putFormat({ ...format, body: "{{data}}", pings });
  await client.getFormat(format);
  await client.listFormats();
  await client.previewFormat({ format: "ours", event, secret: "s" });
  const type = { event_type: "orders/paid" };
  await client.putEventType({ ...type, description: "Paid.", schema: { type: "object" }, example: { a: 1 } });
  await client.getEventType(type);
  await client.listEventTypes({});
  await client.getEventTypesOpenApi({});
  await client.previewFilter({ ...type, filter: { a: 1 } });
  await client.deleteEventType(type);
  await client.putCatalogue({ complete: false });
  await client.getCatalogue();
  await client.getDestinations({ tenant_key: "acme" });
  await client.deleteFormat(format);
  const certificate = { certificate_key: "ours" };
  const { cert, key } = certify({ name: "platform", endsInDays: 365 });
  for (const _ of [1, 2]) await client.putClientCertificate({ ...certificate, cert, key });
  await client.getClientCertificate(certificate);
  await client.listClientCertificates();
  const oauth2 = { token_url: "https://localhost:1/token", client_id: "a", client_secret: "b" };
  const bank = {
    ...acme,
    url: "https://localhost:1/",
    event_types: ["none"],
    verify: false,
    external_id: "bank",
  };
  await client.createSubscription({ ...bank, dry_run: true });
  await client.createSubscription({ ...bank, signing: "ed25519", tls: certificate, oauth2 });
  const changed = await client.createSubscription({ ...bank, description: "Bank" });
  await client.deleteSubscription({ ...acme, subscription_key: changed.subscription_key });
  await client.deleteClientCertificate(certificate);

  const polled = await client.createSubscription({ ...acme, type: "poll" });
  const queue = { ...acme, subscription_key: polled.subscription_key };
  await client.publish(event);
  const webhook_keys = (await client.poll(queue)).data.map(({ webhook_key }) => webhook_key);
  await client.release({ ...queue, webhook_keys });
  await client.acknowledge({ ...queue, webhook_keys });
  await client.deleteSubscription(queue);

  await client.pauseTenant({ ...acme, until: "2100-01-01" });
  const held = { ...acme, event_id: "orders/81" };
  await client.publish({ ...event, ...held, references: ["pay_81", 81] });
  await client.findEvents({ reference: "pay_81" });
  await client.listWebhooks({ ...acme, outstanding: true });
  await client.cancel({ reference: "pay_81", dry_run: true });
  const cancellation = await client.cancel({ ...acme, event_ids: [held.event_id, 81] });
  await reknock.advance(MINUTE);
  await client.getJob(cancellation);
  await client.eraseEvent(held);
  await client.getEvent(held);
  await client.listWebhooks(acme);
  await client.resumeTenant(acme);
  await client.deleteSubscription(subscription);
  await client.deleteTenant(acme);
  await expect(client.getTenant(acme)).rejects.toMatchObject({ status: 404 });
  await expect(client.putTenant({ tenant_key: "_ours" })).rejects.toMatchObject({ status: 400 });
}

test("every operation's real requests and answers fit the document", async () => {
  const reknock = await startReknock();
  const { paths, components } = JSON.parse((await reknock.admin.get("/openapi.json")).text, closed);
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      pattern: new RegExp(`^${method} ${path.replace(/\{\w+\}/g, "[^/]+")}$`, "i"),
    })),
  );
  const exchanges = [];
  async function recording(url, request) {
    const response = await fetch(url, request);
    const route = `${request.method} ${new URL(url).pathname}`;
    exchanges.push({
      route,
      status: response.status,
      sent: request.body,
      answer: await response.clone().text(),
    });
    return response;
  }
  await exerciseEveryOperation(
    new ReknockClient({ url: reknock.url, token: ADMIN_TOKEN, fetch: recording }),
    reknock,
  );

  function problemsOf(documented, text) {
    const schema = documented.content?.["application/json"].schema;
    if (!schema) return text ? "an undocumented body" : null;
    return ajv.validate({ ...schema, components }, JSON.parse(text)) ? null : ajv.errorsText();
  }
  const used = exchanges.map(({ route, status, sent, answer }) => {
    const {
      operationId,
      requestBody = {},
      responses,
    } = operations.find(({ pattern }) => pattern.test(route));
    expect(problemsOf(requestBody, sent), route).toBeNull();
    expect(problemsOf(responses[status >= 400 ? "4XX" : status], answer), route).toBeNull();
    return operationId;
  });
  expect(new Set(used)).toEqual(new Set(Object.keys(OPERATIONS)));
});
