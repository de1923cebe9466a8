import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { paginateScan } from "@aws-sdk/client-dynamodb";
import { DataFolder } from "../../local/data-folder.ts";
import { ADMIN_TOKEN, ASYNC } from "../support/api.ts";
import { MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { useEveryOption } from "./record-options.ts";
import { openFolder, putItems, toLine } from "./sample.ts";

/** Sends 500 webhooks and has them tallied. The sample leaves them out, so its stats can only come from the tally. */
async function tallyMany(reknock, receiver) {
  await reknock.admin.put("/v1/tenants/busy", { high_volume: true });
  const busy = await reknock.tenant("busy");
  await Promise.all(Array.from({ length: 5 }, () => busy.subscribe(receiver)));
  await busy.publishMany(100, (index) => ({ event_id: `bulk-${index}` }));
  await reknock.advance(5 * MINUTE);
  return busy;
}

/** Leaves first attempts that only their minute's marker leads to. */
async function cutShortInMarkedMinute(reknock, busy) {
  await busy.publishMany(4);
  const mend = reknock.aws.breakWhen(({ service, input }) => service === "sqs" || input.Item?.success);
  await busy.publish();
  mend();
}

/** A publish dies after storing its event, and is completed so much later that its webhook moves to a new id. */
async function publishInTwoGoes(reknock, acme) {
  const event = { event_id: "moved", event_type: "sent" };
  const mend = reknock.aws.breakWhen(({ input }) => input.Item?.pk.S.startsWith("W#"));
  await reknock.admin.post("/v1/events", acme.eventOf(event));
  mend();
  await reknock.advance(MINUTE);
  await acme.publish(event);
}

/** Uses the API until the table holds every kind of item, in every state, and the queues every kind of timer. */
export async function recordSample() {
  const reknock = await startReknock();
  const receiver = await reknock.receiver(({ path }) => (path.endsWith("/down") ? 503 : 200));
  const busy = await tallyMany(reknock, receiver);
  const optionPaths = await useEveryOption(reknock, receiver);
  const acme = await reknock.tenant();
  const subscribe = (type, path, fields) =>
    acme.subscribe({ url: receiver.url + path }, { event_types: [type], ...fields });
  const publish = async (type, fields, options) =>
    (await acme.publish({ event_id: type, event_type: type, ...fields }, options)).webhooks[0];

  const healthy = await subscribe("sent", "", { filter: { n: [1] }, headers: { "x-key": "sample" } });
  await acme.post(`${healthy.path}/secret/rotate`, {}, { headers: { "idempotency-key": "sample" } });
  const sent = await publish("sent", { event_data: { n: 1, deflated: "é".repeat(400) } });
  await acme.post(`/v1/webhooks/${sent.webhook_key}/replay`);
  await publishInTwoGoes(reknock, acme);
  const dead = await subscribe("failed", "/down", { retry_policy: [] });
  await publish("failed");
  await reknock.advance();
  await subscribe("retried", "/down", { retry_policy: "standard" });
  const retried = await publish("retried");
  await subscribe("held", "/down", { verify: true });
  await publish("held");
  await subscribe("limited", "", { rate_limit: 1 });
  await publish("limited", { event_id: "limited-0" });
  // No step is under way when the sample is taken: the message that it is serving would be missing.
  await reknock.advance(5 * SECOND);
  await publish("limited", { event_id: "limited-1" });
  await publish("sent", { event_id: "6F9619FF-8B86-4011-B42D-00C04FC964FF" }, ASYNC);
  const { job_key } = (await acme.post(`${dead.path}/recover`, { since: "2020-01-01" })).body;
  await acme.delete((await subscribe("deleted", "")).path);
  await reknock.admin.put("/v1/tenants/erased");
  await reknock.admin.delete("/v1/tenants/erased");
  await reknock.admin.post("/v1/tenants/acme/portal-links", { read_only: true, actor: "sample" });
  const revoked = (await reknock.admin.post("/v1/publish-tokens")).body;
  await reknock.admin.delete(`/v1/publish-tokens/${revoked.token_id}`);
  await cutShortInMarkedMinute(reknock, busy);

  const answers = {};
  for (const path of [
    ...optionPaths,
    "/v1/tenants",
    "/v1/stats?tenant_key=busy",
    "/v1/tenants/acme/tokens",
    "/v1/webhooks?tenant_key=_platform",
    ...["/v1/webhooks", "/v1/stats", "/v1/webhook-subscriptions", "/v1/events/sent", "/v1/events/moved"]
      .concat(`${healthy.path}/secret`, `/v1/jobs/${job_key}`, `/v1/webhooks/${retried.webhook_key}/attempts`)
      .map((path) => `${path}?tenant_key=acme`),
  ])
    answers[path] = (await reknock.admin.get(path)).body;

  const items = [];
  for await (const { Items } of paginateScan(
    { client: reknock.dynamodb },
    { TableName: reknock.storage.tableName },
  ))
    items.push(...Items.filter(({ sk, eventId }) => !(eventId ?? sk).S.startsWith("bulk-")));
  const { timers, bulk } = reknock.standIns.queues;
  const messages = [timers, bulk].flatMap(({ name, messages }) =>
    messages.map(({ body, visibleAt }) => ({ queue: name, body, visibleAt })),
  );
  const known = {
    at: reknock.clock.at,
    receiverUrl: receiver.url,
    token: acme.token,
    revoked: revoked.token,
  };
  return {
    items: items.sort((a, b) => (a.pk.S + a.sk.S).localeCompare(b.pk.S + b.sk.S)),
    messages,
    known: { ...known, answers },
  };
}

export async function writeSample(path, { items, messages, known }) {
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  for (const [name, rows] of Object.entries({ items, messages, known: [known] }))
    writeFileSync(join(path, `${name}.jsonl`), rows.map(toLine).join(""));

  const folder = new DataFolder(join(path, "data-folder"));
  folder.writeServer({ url: "http://127.0.0.1:4000", adminToken: ADMIN_TOKEN, pid: 1 });
  writeFileSync(join(folder.path, "admin-token"), `${ADMIN_TOKEN}\n`);
  writeFileSync(join(folder.path, "encryption-key"), "encryption-key-for-tests\n");
  const { deployment, close } = await openFolder(folder, known.at);
  await putItems(deployment, items);
  await close();
  for (const name of ["LOG", "LOCK"]) rmSync(join(folder.tablePath, name));
}
