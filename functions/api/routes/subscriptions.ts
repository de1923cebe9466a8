import { openTlsSettings } from "../../endpoints/certificates.ts";
import { formatOf } from "../../endpoints/formats.ts";
import { isPaused } from "../../model/flow.ts";
import { ApiError } from "../../requests/errors.ts";
import { requireSubscription } from "../../requests/lookups.ts";
import { readEvent } from "../../store/events.ts";
import { deleteSubscription } from "../../subscriptions/manage.ts";
import { pingNow } from "../../subscriptions/ping.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { requireExample } from "../examples.ts";
import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { testRequest } from "../schemas/catalogue.ts";
import { listQuery } from "../schemas/subscriptions.ts";
import { listAcrossTenants, listInTenant } from "../subscription-lists.ts";
import { subscriptionView } from "../subscription-view.ts";
import { requireVersion, versioned } from "../versions.ts";
import { webhookWithData } from "../views.ts";
import { destinationRoutes } from "./destinations.ts";
import { savingRoutes } from "./saving.ts";

const ONE = { path: "/v1/webhook-subscriptions/{subscription_key}", access: "tenant" } as const;

export const subscriptionRoutes: Route[] = [
  ...savingRoutes,
  ...destinationRoutes,
  route({
    method: "GET",
    path: "/v1/webhook-subscriptions",
    operationId: "listSubscriptions",
    summary: "List a tenant's subscriptions, or every tenant's that are failing or have one status",
    access: "tenant",
    query: listQuery,
    answers: { 200: "SubscriptionList" },
    async handle(call, { query, hasTenant, tenant, readOnly }) {
      const isAcross = !hasTenant && !query.external_id && (query.failing || query.status);
      const list = isAcross
        ? listAcrossTenants(call, query, readOnly)
        : listInTenant(call, await tenant(), query, readOnly);
      return json(200, await list);
    },
  }),
  route({
    ...ONE,
    method: "GET",
    operationId: "getSubscription",
    summary: "Get a subscription",
    answers: { 200: "Subscription" },
    async handle(call, request) {
      const found = await requireSubscription(
        call,
        await request.tenant(),
        request.param("subscription_key"),
      );
      const pems = await openTlsSettings(call, found.subscription);
      return versioned(200, await subscriptionView(call, found, { readOnly: request.readOnly, pems }));
    },
  }),
  route({
    ...ONE,
    method: "DELETE",
    operationId: "deleteSubscription",
    summary: "Delete a subscription and end its open webhooks",
    conditional: true,
    answers: { 204: null },
    async handle(call, request) {
      const tenant = await request.tenant();
      const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
      await deleteSubscription(call, tenant, subscription, (present) =>
        requireVersion(request.gateway, present),
      );
      return { status: 204 };
    },
  }),
  route({
    method: "POST",
    path: `${ONE.path}/test`,
    operationId: "testSubscription",
    summary: "Send a ping now, or a type's example",
    access: "tenant",
    body: testRequest,
    answers: { 201: "Webhook" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
      const { event_type } = request.body;
      if (event_type && !subscription.acceptsExamples) throw new ApiError("examplesNotAccepted");
      const example = event_type ? await requireExample(call, event_type) : undefined;
      if (!example && subscription.type === "poll") throw new ApiError("wrongType", subscription.type);
      if (isPaused(subscription)) throw new ApiError("tenantPaused");
      if (!example && !(await formatOf(call, subscription)).pings) throw new ApiError("pingsOff");
      audit(call, "subscription.tested", {
        tenant: tenant.key,
        subscription: subscription.key,
        example: example?.type,
      });
      const webhook = await pingNow(call, tenant, subscription, example);
      if (!webhook) throw new ApiError("subscriptionNotFound");
      return {
        status: 201,
        body: await webhookWithData(call, webhook, await readEvent(call.table, tenant.id, webhook.eventId)),
      };
    },
  }),
];
