import { randomUUID } from "node:crypto";
import type * as z from "zod";
import { together } from "../../async/together.ts";
import { openCredentials } from "../../endpoints/credentials.ts";
import { isPaused } from "../../model/flow.ts";
import { newSigningSecret } from "../../model/signature.ts";
import type { SubscriptionStatus } from "../../model/subscription.ts";
import { MAX_SUBSCRIPTIONS, type Tenant } from "../../model/tenant.ts";
import { ApiError } from "../../requests/errors.ts";
import { decodePosition, nextPosition } from "../../requests/fields.ts";
import { findSubscription, requireSubscription } from "../../requests/lookups.ts";
import { parseSettings, validateFully } from "../../requests/validate.ts";
import { readEvent } from "../../store/events.ts";
import { listByStatus } from "../../store/subscriptions.ts";
import { readOwner } from "../../store/tenants.ts";
import {
  createSubscription,
  deleteSubscription,
  type SubscriptionWithRule,
} from "../../subscriptions/manage.ts";
import { pingNow } from "../../subscriptions/ping.ts";
import { type SubscriptionChange, updateSubscription } from "../../subscriptions/update.ts";
import type { Answer } from "../answers/index.ts";
import type { ApiContext } from "../context.ts";
import { checkDestination, requireDestination } from "../destination.ts";
import { type GatewayRequest, json, type Reply } from "../gateway.ts";
import { idempotently } from "../idempotency.ts";
import { type Route, route } from "../route.ts";
import { changeRequest, createRequest, listQuery, saveQuery } from "../schemas/subscriptions.ts";
import { subscriptionView } from "../subscription-view.ts";
import { requireVersion, versioned } from "../versions.ts";
import { webhookWithData } from "../views.ts";

const DEFAULT_TIMEOUT_SECONDS = 15;
/** The largest subscriptions, escaped, fit a Lambda response at this many. */
const MAX_LISTED = 200;
const ALL = { path: "/v1/webhook-subscriptions", access: "tenant" } as const;
const ONE = { path: "/v1/webhook-subscriptions/{subscription_key}", access: "tenant" } as const;

function viewsOf(
  call: ApiContext,
  found: (SubscriptionWithRule | undefined)[],
  status: SubscriptionStatus | undefined,
  readOnly: boolean,
): Promise<Answer<"Subscription">[]> {
  const wanted = found
    .filter((one) => one !== undefined)
    .filter((one) => !status || one.subscription.status === status);
  return together(wanted.map((one) => subscriptionView(call, one, readOnly)));
}

async function listEveryTenants(
  call: ApiContext,
  status: SubscriptionStatus,
  page: { after?: string; size: number },
  readOnly: boolean,
): Promise<Reply> {
  const listed = await listByStatus(call.table, status, { ...page, size: page.size + 1 });
  const found = await together(
    listed.slice(0, page.size).map(async (entry) => {
      const tenant = await readOwner(call.table, entry);
      return tenant && findSubscription(call, tenant, entry.key);
    }),
  );
  const after = listed.length > page.size ? listed[page.size - 1]?.position : undefined;
  return json(200, { data: await viewsOf(call, found, status, readOnly), pagination: nextPosition(after) });
}

/** A field that was left out stays as it is, and null clears it. */
function given<T extends object>(fields: T): { [K in keyof T]?: NonNullable<T[K]> } {
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([name, value]) => [name, value ?? undefined])) as {
    [K in keyof T]?: NonNullable<T[K]>;
  };
}

function changeOf(
  call: ApiContext,
  tenant: Tenant,
  gateway: GatewayRequest,
  body: z.output<typeof changeRequest>,
): SubscriptionChange {
  return {
    verify: body.verify,
    status: body.status,
    rule: given({ eventTypes: body.event_types, filter: body.filter }),
    settings: given({
      description: body.description === null ? "" : body.description,
      retryPolicy: body.retry_policy,
      timeoutSeconds: body.timeout_seconds,
      rateLimit: body.rate_limit,
      maxConcurrency: body.max_concurrency,
      catchUp: body.catch_up,
    }),
    check: (present) => requireVersion(gateway, present),
    destination: (present) => requireDestination(call, tenant, body, present),
  };
}

export const subscriptionRoutes: Route[] = [
  route({
    ...ALL,
    method: "POST",
    operationId: "createSubscription",
    summary: "Create a subscription and ping it",
    idempotent: true,
    documentedBody: createRequest,
    read: (_call, text) => parseSettings(text),
    answers: { 200: "NewSubscription", 201: "NewSubscription" },
    query: saveQuery,
    async handle(call, request) {
      const tenant = await request.tenant();
      const body = await validateFully(
        createRequest,
        request.body,
        (fields) => checkDestination(call, tenant, fields).errors,
      );
      const destination = requireDestination(call, tenant, body);
      return idempotently(
        call,
        { ...request, body },
        {
          tenant,
          plan: { subscriptionKey: randomUUID(), secret: body.secret ?? newSigningSecret() },
          async run({ subscriptionKey, secret }) {
            const created = await createSubscription(call, tenant, {
              key: subscriptionKey,
              rule: { eventTypes: body.event_types ?? ["*"], filter: body.filter ?? undefined },
              destination,
              secret,
              description: body.description ?? "",
              retryPolicy: body.retry_policy ?? call.config.defaultRetryPolicy,
              timeoutSeconds: body.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS,
              rateLimit: body.rate_limit ?? undefined,
              maxConcurrency: body.max_concurrency ?? undefined,
              catchUp: body.catch_up ?? true,
              verify: body.verify,
            });
            if (created === "full") throw new ApiError("subscriptionLimit", String(MAX_SUBSCRIPTIONS));
            if (created === "gone") throw new ApiError("subscriptionNotFound");
            return versioned(201, {
              ...(await subscriptionView(call, created)),
              secret,
              result: "created",
              changed: [],
            });
          },
        },
      );
    },
  }),
  route({
    ...ALL,
    method: "GET",
    operationId: "listSubscriptions",
    summary: "List a tenant's subscriptions, or every tenant's of one status",
    query: listQuery,
    answers: { 200: "SubscriptionList" },
    async handle(call, request) {
      const { status, cursor, page_size } = request.query;
      if (status && !request.hasTenant) {
        return listEveryTenants(
          call,
          status,
          {
            after: decodePosition(cursor),
            size: Math.min(page_size, MAX_LISTED),
          },
          request.readOnly,
        );
      }
      const tenant = await request.tenant();
      const found = await together(
        tenant.rules.map(({ subscriptionKey }) => findSubscription(call, tenant, subscriptionKey)),
      );
      return json(200, { data: await viewsOf(call, found, status, request.readOnly) });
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
      return versioned(200, await subscriptionView(call, found, request.readOnly));
    },
  }),
  route({
    ...ONE,
    method: "PATCH",
    operationId: "updateSubscription",
    summary: "Change a subscription",
    conditional: true,
    query: saveQuery,
    documentedBody: changeRequest,
    read: (_call, text) => parseSettings(text),
    answers: { 200: "Subscription" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const found = await requireSubscription(call, tenant, request.param("subscription_key"));
      const body = await validateFully(changeRequest, request.body, async (fields) => {
        const stored = { ...(await openCredentials(call, found.subscription)), url: found.subscription.url };
        return checkDestination(call, tenant, fields, stored).errors;
      });
      const changed = await updateSubscription(
        call,
        tenant,
        found,
        changeOf(call, tenant, request.gateway, body),
      );
      if (!changed) throw new ApiError("subscriptionNotFound");
      return versioned(200, await subscriptionView(call, changed));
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
    summary: "Send a ping now",
    access: "tenant",
    answers: { 201: "Webhook" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
      if (isPaused(subscription)) throw new ApiError("tenantPaused");
      const webhook = await pingNow(call, tenant, subscription);
      if (!webhook) throw new ApiError("subscriptionNotFound");
      return {
        status: 201,
        body: await webhookWithData(call, webhook, await readEvent(call.table, tenant.id, webhook.eventId)),
      };
    },
  }),
];
