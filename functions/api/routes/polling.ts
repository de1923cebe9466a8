import * as z from "zod";
import { together } from "../../async/together.ts";
import { notePoll } from "../../endpoints/idle.ts";
import { typeOf } from "../../model/destination.ts";
import { waitReasonOf } from "../../model/flow.ts";
import { webhookIdOf, webhookKeyOf } from "../../model/ids.ts";
import type { Subscription } from "../../model/subscription.ts";
import { SECOND_MS } from "../../model/time.ts";
import { isOpen, type Webhook } from "../../model/webhook.ts";
import type { Prepared } from "../../polling/prepare.ts";
import { ApiError, refusal } from "../../requests/errors.ts";
import { requireSubscription } from "../../requests/lookups.ts";
import { readWebhook } from "../../store/webhooks.ts";
import type { Answer } from "../answers/index.ts";
import type { ApiContext } from "../context.ts";
import { encodedBytes, json, MAX_ENCODED_BODY_BYTES } from "../gateway.ts";
import { type Route, type RouteRequest, route } from "../route.ts";

const MAX_WEBHOOKS = 100;
const PATH = "/v1/webhook-subscriptions/{subscription_key}";
const CONSUMER = { method: "POST", access: "tenant" } as const;

const pollRequest = z.strictObject({
  max: z.int().min(1).max(MAX_WEBHOOKS).default(10).describe("Fewer may come although more are waiting."),
  lease_seconds: z
    .int()
    .min(1)
    .max(3600)
    .default(60)
    .describe("What has not been acknowledged by then comes again."),
});

const keysRequest = z.strictObject({ webhook_keys: z.array(z.string().trim()).max(MAX_WEBHOOKS) });

async function requirePolled(
  call: ApiContext,
  request: RouteRequest<unknown, unknown>,
): Promise<Subscription> {
  const tenant = await request.tenant();
  const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
  if (subscription.type !== "poll") throw new ApiError("wrongType", typeOf(subscription));
  await notePoll(call, subscription);
  return subscription;
}

/** A key that no poll of this subscription gave is the consumer's mistake, and ignoring it would hide that. */
async function requireHandedOut(
  call: ApiContext,
  subscription: Subscription,
  webhookKeys: string[],
): Promise<Webhook[]> {
  const read = async (id: string | undefined): Promise<Webhook | undefined> => {
    const webhook = id === undefined ? undefined : await readWebhook(call.table, subscription.tenantId, id);
    const isOurs = webhook?.subscriptionKey === subscription.key && (webhook.polled || !isOpen(webhook));
    return isOurs ? webhook : undefined;
  };
  const webhooks = await together(webhookKeys.map(webhookIdOf).map(read));
  const message = "is not the webhook_key of anything that this subscription has handed out";
  const errors = webhooks.flatMap((one, index) => (one ? [] : [{ field: `webhook_keys.${index}`, message }]));
  if (errors.length > 0) throw refusal("invalid", errors);
  return [...new Map(webhooks.flatMap((one) => (one ? [[one.id, one]] : []))).values()];
}

function polledView({ webhook, headers, body }: Prepared): Answer<"Polled">["data"][number] {
  const { id, eventId: event_id, eventType: event_type } = webhook;
  return { webhook_key: webhookKeyOf(id), event_id, event_type, headers, body: body.toString() };
}

export const pollingRoutes: Route[] = [
  route({
    ...CONSUMER,
    path: `${PATH}/poll`,
    operationId: "poll",
    summary: "Lease a poll subscription's oldest webhooks, signed",
    revealsSecret: true,
    body: pollRequest,
    answers: { 200: "Polled" },
    async handle(call, request) {
      const subscription = await requirePolled(call, request);
      const wait_reason = call.config.paused ? "paused" : waitReasonOf(subscription, call.clock.now());
      if (wait_reason === "paused" || wait_reason === "disabled") return json(200, { data: [], wait_reason });
      const { poll } = await import("../../polling/poll.ts");
      const leased = await poll(call, subscription, {
        max: request.body.max,
        leaseMs: request.body.lease_seconds * SECOND_MS,
        maxBytes: MAX_ENCODED_BODY_BYTES - encodedBytes('{"data":[]}'),
        bytesOf: (prepared) => encodedBytes(JSON.stringify(polledView(prepared))),
      });
      return json(200, { data: leased.map(polledView) });
    },
  }),
  route({
    ...CONSUMER,
    path: `${PATH}/ack`,
    operationId: "acknowledge",
    summary: "Acknowledge polled webhooks, which makes them sent",
    body: keysRequest,
    answers: { 204: null },
    async handle(call, request) {
      const subscription = await requirePolled(call, request);
      const webhooks = await requireHandedOut(call, subscription, request.body.webhook_keys);
      const { acknowledgeOne } = await import("../../polling/acknowledge.ts");
      await together(webhooks.map((webhook) => acknowledgeOne(call, subscription, webhook)));
      return { status: 204 };
    },
  }),
  route({
    ...CONSUMER,
    path: `${PATH}/release`,
    operationId: "release",
    summary: "Give back polled webhooks that were not tried, for the next poll",
    body: keysRequest,
    answers: { 204: null },
    async handle(call, request) {
      const subscription = await requirePolled(call, request);
      const webhooks = await requireHandedOut(call, subscription, request.body.webhook_keys);
      const { releaseOne } = await import("../../polling/acknowledge.ts");
      await together(webhooks.map((webhook) => releaseOne(call, webhook)));
      return { status: 204 };
    },
  }),
];
