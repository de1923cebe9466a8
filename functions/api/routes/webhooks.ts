import { resend } from "../../dispatch/resend.ts";
import { ApiError } from "../../requests/errors.ts";
import { requireWebhook } from "../../requests/lookups.ts";
import { readEvent } from "../../store/events.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { attemptLog } from "../attempt-log.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { webhookWithData } from "../views.ts";

const REFUSALS = { busy: "webhookBusy", disabled: "subscriptionDisabled", paused: "paused" } as const;

export const webhookRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/webhooks/{webhook_key}",
    operationId: "getWebhook",
    summary: "Get a webhook",
    access: "tenant",
    answers: { 200: "Webhook" },
    async handle(call, request) {
      const webhook = await requireWebhook(call, await request.tenant(), request.param("webhook_key"));
      return {
        status: 200,
        body: await webhookWithData(
          call,
          webhook,
          await readEvent(call.table, webhook.tenantId, webhook.eventId),
        ),
      };
    },
  }),
  route({
    method: "GET",
    path: "/v1/webhooks/{webhook_key}/attempts",
    operationId: "listAttempts",
    summary: "List a webhook's attempts, oldest first",
    access: "tenant",
    answers: { 200: "AttemptList" },
    async handle(call, request) {
      const webhook = await requireWebhook(call, await request.tenant(), request.param("webhook_key"));
      return json(200, { data: await attemptLog(call, webhook, request.readOnly) });
    },
  }),
  route({
    method: "PUT",
    path: "/v1/webhooks/{webhook_key}/resend",
    operationId: "resendWebhook",
    summary: "Make an open webhook's next attempt now",
    access: "tenant",
    answers: { 202: null },
    async handle(call, request) {
      const webhook = await requireWebhook(call, await request.tenant(), request.param("webhook_key"));
      const resent = await resend(call, webhook);
      if (resent.result === "final") throw new ApiError("webhookFinal", resent.status);
      if (resent.result !== "attempted") throw new ApiError(REFUSALS[resent.result]);
      audit(call, "webhook.resent", { tenant: webhook.tenantKey, webhook: request.param("webhook_key") });
      return { status: 202 };
    },
  }),
];
