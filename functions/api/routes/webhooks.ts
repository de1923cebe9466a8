import { together } from "../../async/together.ts";
import { basicLogin, signedRequest } from "../../destinations/http/signed-request.ts";
import { presentationOf } from "../../dispatch/attempt.ts";
import { resend } from "../../dispatch/resend.ts";
import { MASK, type RequestCredentials } from "../../model/credentials.ts";
import { webhookKeyOf } from "../../model/ids.ts";
import { attemptsMade } from "../../model/webhook.ts";
import { ApiError } from "../../requests/errors.ts";
import { requirePayload, requireSubscription, requireWebhook } from "../../requests/lookups.ts";
import { readEvent } from "../../store/events.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { attemptLog } from "../attempt-log.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { requestView, webhookWithData } from "../views.ts";
import { pollingRoutes } from "./polling.ts";

const REFUSALS = {
  busy: "webhookBusy",
  disabled: "subscriptionDisabled",
  paused: "paused",
  tenantPaused: "tenantPaused",
  behind: "webhookBehind",
} as const;

/** A subscription's own headers and logins are never shown again, so whoever makes the request fills them in. */
function maskedForShow(credentials: RequestCredentials): RequestCredentials {
  const headers = credentials.headers.map(([name]): [string, string] => [name, MASK]);
  if (credentials.oauth2) headers.push(["authorization", `Bearer ${MASK}`]);
  return { ...credentials, headers };
}

export const webhookRoutes: Route[] = [
  ...pollingRoutes,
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
    method: "GET",
    path: "/v1/webhooks/{webhook_key}/request",
    operationId: "getWebhookRequest",
    summary: "Get the request that a webhook would be if it were sent now, signed",
    access: "tenant",
    revealsSecret: true,
    answers: { 200: "SignedRequest" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const webhook = await requireWebhook(call, tenant, request.param("webhook_key"));
      const [{ subscription }, event] = await together([
        requireSubscription(call, tenant, webhook.subscriptionKey),
        readEvent(call.table, tenant.id, webhook.eventId),
      ]);
      if (subscription.type) throw new ApiError("wrongType", subscription.type);
      const message = requirePayload(call, event);
      const presentation = await presentationOf(call, { webhook, subscription });
      const webhookKey = webhookKeyOf(webhook.id);
      const signed = signedRequest(call.config, call.clock.now(), {
        ...presentation,
        credentials: maskedForShow(presentation.credentials),
        subscription,
        message,
        webhookKey,
        attemptNumber: attemptsMade(webhook) + 1,
        sequenceNumber: webhook.order?.number,
      });
      if (basicLogin(signed.url, presentation.credentials)) signed.headers.authorization = `Basic ${MASK}`;
      audit(call, "webhook.signed", { tenant: tenant.key, webhook: webhookKey });
      return json(200, requestView(signed));
    },
  }),
  route({
    method: "PUT",
    path: "/v1/webhooks/{webhook_key}/resend",
    operationId: "resendWebhook",
    summary: "Make an open webhook's next attempt now",
    access: "tenant",
    desk: true,
    answers: { 202: null },
    async handle(call, request) {
      const webhook = await requireWebhook(call, await request.tenant(), request.param("webhook_key"));
      const resent = await resend(call, webhook);
      if (resent.result === "final") throw new ApiError("webhookFinal", resent.status);
      if (resent.result === "polled") throw new ApiError("wrongType", "poll");
      if (resent.result !== "attempted") throw new ApiError(REFUSALS[resent.result]);
      audit(call, "webhook.resent", { tenant: webhook.tenantKey, webhook: request.param("webhook_key") });
      return { status: 202 };
    },
  }),
];
