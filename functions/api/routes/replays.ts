import { randomUUID } from "node:crypto";
import * as z from "zod";
import { together } from "../../async/together.ts";
import { siblingsIn, webhooksOfEvent } from "../../events/siblings.ts";
import { startJob } from "../../jobs/start.ts";
import { isExample, type StoredEvent } from "../../model/event.ts";
import { idFloor, intersect, newWebhookId, webhookKeyOf } from "../../model/ids.ts";
import type { Tenant } from "../../model/tenant.ts";
import { type BodyPin, isOpen, statusOf, type Webhook } from "../../model/webhook.ts";
import { audienceOf } from "../../publish/audience.ts";
import { markReplayed, replay } from "../../publish/replay.ts";
import { ApiError } from "../../requests/errors.ts";
import { createdBetween, subscriptionKey } from "../../requests/fields.ts";
import {
  findSubscription,
  requireEvent,
  requirePayload,
  requireSubscription,
  requireWebhook,
} from "../../requests/lookups.ts";
import { audit } from "../../telemetry/telemetry.ts";
import type { ApiContext } from "../context.ts";
import { json } from "../gateway.ts";
import { idempotently } from "../idempotency.ts";
import { type Route, route } from "../route.ts";
import { recoverRequest } from "../schemas/subscriptions.ts";
import { webhookView, webhookWithData } from "../views.ts";

interface PlannedReplay {
  id: string;
  subscriptionKey: string;
  replayOf?: string;
  sameBodyAs?: BodyPin;
}

const currentBody = z
  .boolean()
  .optional()
  .describe(
    "With true, the body follows the subscription's current format. Otherwise it is the same as before.",
  );

function planReplay(
  call: ApiContext,
  subscriptionKey: string,
  old: Webhook | undefined,
  { current_body }: { current_body?: boolean },
): PlannedReplay {
  const sameBodyAs = old && !current_body ? { bodyVersion: old.bodyVersion } : undefined;
  return { id: newWebhookId(call.clock.now()), subscriptionKey, replayOf: old?.id, sameBodyAs };
}

async function carryOut(
  call: ApiContext,
  tenant: Tenant,
  event: StoredEvent,
  plan: PlannedReplay[],
): Promise<Webhook[]> {
  const earlier = await webhooksOfEvent(call, event);
  const replays = await together(
    plan.map(async ({ id, subscriptionKey, replayOf, sameBodyAs }) => {
      const routed = await findSubscription(call, tenant, subscriptionKey);
      if (!routed) return [];
      if (isExample({ ping: event.ping, eventId: event.id }) && !routed.subscription.acceptsExamples)
        throw new ApiError("examplesNotAccepted");
      const mark = async (old: Webhook): Promise<Webhook> =>
        (old.id === replayOf && (await markReplayed(call, old, { replayId: id }))) || old;
      const siblings = await together(siblingsIn(earlier, subscriptionKey).map(mark));
      const overrides = event.cancelled?.[subscriptionKey];
      return [{ id, subscription: routed.subscription, replayOf, sameBodyAs, siblings, overrides }];
    }),
  );
  const webhooks = await replay(call, event, replays.flat(), "normal");
  for (const { id, subscriptionKey: subscription } of webhooks) {
    audit(call, "webhook.replayed", {
      tenant: tenant.key,
      subscription,
      event: event.id,
      webhook: webhookKeyOf(id),
    });
  }
  return webhooks;
}

export const replayRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/webhooks/{webhook_key}/replay",
    operationId: "replayWebhook",
    summary: "Send a sent or failed webhook again, as a new one",
    access: "tenant",
    desk: true,
    idempotent: true,
    body: z.strictObject({ current_body: currentBody }),
    answers: { 201: "Webhook" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const old = await requireWebhook(call, tenant, request.param("webhook_key"));
      if (isOpen(old)) throw new ApiError("webhookOpen", statusOf(old));
      const event = requirePayload(call, await requireEvent(call, tenant, old.eventId));
      return idempotently(call, request, {
        tenant,
        plan: [planReplay(call, old.subscriptionKey, old, request.body)],
        // It has the payload, of which erasure must leave no copy.
        keepsAnswer: false,
        async run(plan) {
          const [webhook] = await carryOut(call, tenant, event, plan);
          if (!webhook) throw new ApiError("subscriptionNotFound");
          return { status: 201, body: await webhookWithData(call, webhook, event) };
        },
      });
    },
  }),
  route({
    method: "POST",
    path: "/v1/events/{event_id}/replay",
    operationId: "replayEvent",
    summary: "Send an event again to the subscriptions that match it now",
    access: "tenant",
    desk: true,
    idempotent: true,
    body: z.strictObject({ subscription_key: subscriptionKey.nullish(), current_body: currentBody }),
    answers: { 201: "Replays" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const only = request.body.subscription_key;
      const event = requirePayload(call, await requireEvent(call, tenant, request.param("event_id")));
      if (only) await requireSubscription(call, tenant, only);
      const earlier = await webhooksOfEvent(call, event);
      const audience = event.ping ? event.plan.map(([key]) => key) : await audienceOf(call, tenant, event);
      return idempotently(call, request, {
        tenant,
        plan: audience
          .filter((key) => key === (only ?? key))
          .map((key) => {
            const old = earlier.findLast((webhook) => webhook.subscriptionKey === key);
            return planReplay(call, key, old, request.body);
          }),
        async run(plan) {
          const webhooks = await carryOut(call, tenant, event, plan);
          return json(201, {
            webhooks: await together(webhooks.map((webhook) => webhookView(call, webhook))),
          });
        },
      });
    },
  }),
  route({
    method: "POST",
    path: "/v1/webhook-subscriptions/{subscription_key}/recover",
    operationId: "recoverSubscription",
    summary: "Replay, in the background, the events that failed and have not got through since",
    access: "tenant",
    desk: true,
    body: recoverRequest.extend({ current_body: currentBody }),
    answers: { 202: "NewJob" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
      const asked = createdBetween(request.body.since ?? undefined, request.body.until ?? undefined, "until");
      // Ending the range now keeps the job from recovering its own replays.
      const range = intersect(asked, { from: asked.from, to: idFloor(call.clock.now() + 1) });
      const key = randomUUID();
      await startJob(call, {
        tenant,
        kind: "recover",
        key,
        subscriptionKey: subscription.key,
        range,
        currentBody: request.body.current_body,
      });
      audit(call, "subscription.recovered", { tenant: tenant.key, subscription: subscription.key, job: key });
      return json(202, { job_key: key });
    },
  }),
];
