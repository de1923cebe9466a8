import { readyFormat } from "../formats/support.ts";
import { certify } from "../outbound/certify.ts";
import { SECOND, startReknock } from "../support/reknock.ts";

/**
 * Gives a tenant of its own everything that is stored only when it is asked for. It ends paused, so none of its open
 * work is sent. Returns the paths that show it all.
 */
export async function useEveryOption(reknock, receiver) {
  const { admin } = reknock;
  async function done(answer) {
    const { status, text, body } = await answer;
    if (status >= 300) throw new Error(text);
    return body;
  }
  const tenant = await reknock.tenant("options");
  const subscribe = (type, path, fields) =>
    tenant.subscribe({ url: receiver.url + path }, { event_types: [type], ...fields });
  const publish = (type, fields) => tenant.publish({ event_id: type, event_type: type, ...fields });

  await done(admin.put("/v1/formats/ours", readyFormat("stripe")));
  await done(admin.put("/v1/formats/deleted", readyFormat("github")));
  await done(admin.delete("/v1/formats/deleted"));
  await done(
    admin.put("/v1/event-types/typed", {
      description: "A sample",
      schema: { type: "object" },
      example: {},
      enforce: true,
    }),
  );
  const { cert, key } = certify({ name: "sample", endsInDays: 90 });
  await done(admin.put("/v1/client-certificates/ours", { cert, key }));
  await done(admin.post("/v1/support-tokens"));
  await done(admin.post("/v1/console-links", { actor: "sample" }));

  const secure = { url: "https://localhost:1/" };
  await tenant.subscribe(secure, { event_types: ["none"], tls: { cert, key, ca: cert } });
  await done(
    admin.post("/v1/webhook-subscriptions?tenant_key=options", {
      ...secure,
      verify: false,
      event_types: ["none"],
      tls: { certificate_key: "ours" },
      oauth2: { token_url: secure.url, client_id: "sample", client_secret: "sample" },
      signing: "ed25519",
    }),
  );
  await subscribe("formatted", "", {
    format: "ours",
    plain_secret: "a sample's secret",
    external_id: "we_1",
  });
  await publish("formatted", { event_id: "a/b#c", references: ["pay_1"] });
  await publish("unmatched");
  await publish("formatted", { event_id: "erased" });
  await done(admin.delete("/v1/events/erased/data?tenant_key=options"));
  const brief = await startReknock({ sharing: reknock, settings: { payloadRetentionDays: 7 } });
  await done(brief.admin.post("/v1/events", tenant.eventOf({ event_id: "apart", event_type: "formatted" })));

  const recovered = await subscribe("recovered", "/down", { retry_policy: [] });
  await publish("recovered");
  await done(tenant.patch(recovered.path, { url: receiver.url }));
  const recover = await done(tenant.post(`${recovered.path}/recover`, {}));
  await subscribe("ordered", "/down", { ordered: true, retry_policy: [86_400] });
  for (const event_id of ["first", "second", "cancelled"])
    await publish("ordered", { event_id, ordering_key: "k" });
  const cancel = await done(
    admin.post("/v1/cancellations", { tenant_key: "options", event_ids: ["cancelled"] }),
  );
  const polled = await done(
    tenant.post("/v1/webhook-subscriptions", { type: "poll", event_types: ["polled"] }),
  );
  await publish("polled");
  await reknock.advance(5 * SECOND);
  await done(tenant.post(`/v1/webhook-subscriptions/${polled.subscription_key}/poll`, {}));
  await done(admin.put("/v1/tenants/options/pause", {}));

  const own = [
    "webhook-subscriptions",
    "webhooks",
    "stats",
    `jobs/${recover.job_key}`,
    "events/erased",
    "events/apart",
  ];
  return [
    ...own.map((path) => `/v1/${path}?tenant_key=options`),
    "/v1/events?tenant_key=options&unmatched=true",
    "/v1/events?reference=pay_1",
    "/v1/webhook-subscriptions?failing=true",
    `/v1/jobs/${cancel.job_key}`,
    "/v1/formats/ours",
    "/v1/event-types/typed",
    "/v1/client-certificates",
    "/v1/support-tokens",
  ];
}
