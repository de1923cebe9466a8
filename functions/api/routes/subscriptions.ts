import { randomUUID } from "node:crypto";
import * as z from "zod";
import { together } from "../../async/together.ts";
import { splitPassword } from "../../model/credentials.ts";
import { newSigningSecret } from "../../model/signature.ts";
import { SUBSCRIPTION_STATUSES, type SubscriptionStatus } from "../../model/subscription.ts";
import { MAX_SUBSCRIPTIONS } from "../../model/tenant.ts";
import { ApiError } from "../../requests/errors.ts";
import { decodePosition, directoryPage, nextPosition, word } from "../../requests/fields.ts";
import { findSubscription, requireSubscription } from "../../requests/lookups.ts";
import { readEvent } from "../../store/events.ts";
import { listByStatus } from "../../store/subscriptions.ts";
import { readOwner } from "../../store/tenants.ts";
import {
  createSubscription,
  deleteSubscription,
  type SubscriptionChange,
  type SubscriptionWithRule,
  updateSubscription,
} from "../../subscriptions/manage.ts";
import { pingNow } from "../../subscriptions/ping.ts";
import type { ApiContext } from "../context.ts";
import { checkUrl, resolveHeaders } from "../destination.ts";
import { json, type Reply } from "../gateway.ts";
import { idempotently } from "../idempotency.ts";
import { type Route, route } from "../route.ts";
import type { Answer } from "../schemas/answers.ts";
import { changeRequest, createRequest } from "../schemas/subscriptions.ts";
import { subscriptionView, webhookWithData } from "../views.ts";

const DEFAULT_TIMEOUT_SECONDS = 15;
/** The largest subscriptions, escaped, fit a Lambda response at this many. */
const MAX_LISTED = 200;
const ALL = { path: "/v1/webhook-subscriptions", access: "tenant" } as const;
const ONE = { path: "/v1/webhook-subscriptions/{subscription_key}", access: "tenant" } as const;

function viewsOf(
  call: ApiContext,
  found: (SubscriptionWithRule | undefined)[],
  status: SubscriptionStatus | undefined,
): Promise<Answer<"Subscription">[]> {
  const wanted = found
    .filter((one) => one !== undefined)
    .filter((one) => !status || one.subscription.status === status);
  return together(wanted.map((one) => subscriptionView(call, one)));
}

async function listEveryTenants(
  call: ApiContext,
  status: SubscriptionStatus,
  page: { after?: string; size: number },
): Promise<Reply> {
  const listed = await listByStatus(call.table, status, { ...page, size: page.size + 1 });
  const found = await together(
    listed.slice(0, page.size).map(async (entry) => {
      const tenant = await readOwner(call.table, entry);
      return tenant && findSubscription(call, tenant, entry.key);
    }),
  );
  const after = listed.length > page.size ? listed[page.size - 1]?.position : undefined;
  return json(200, { data: await viewsOf(call, found, status), pagination: nextPosition(after) });
}

/** A field that was left out stays as it is, and null clears it. */
function given<T extends object>(fields: T): { [K in keyof T]?: NonNullable<T[K]> } {
  const present = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([name, value]) => [name, value ?? undefined])) as {
    [K in keyof T]?: NonNullable<T[K]>;
  };
}

function changeOf(call: ApiContext, body: z.output<typeof changeRequest>): SubscriptionChange {
  const { url, verify, status, headers } = body;
  return {
    url,
    verify,
    status,
    rule: given({ eventTypes: body.event_types, filter: body.filter }),
    settings: given({
      description: body.description === null ? "" : body.description,
      retryPolicy: body.retry_policy,
      timeoutSeconds: body.timeout_seconds,
      rateLimit: body.rate_limit,
      maxConcurrency: body.max_concurrency,
      catchUp: body.catch_up,
    }),
    credentials: (present, newUrl) => ({
      ...present,
      headers: resolveHeaders(call, headers === undefined ? present.headers : (headers ?? []), {
        ...present,
        url: newUrl,
      }),
    }),
  };
}

export const subscriptionRoutes: Route[] = [
  route({
    ...ALL,
    method: "POST",
    operationId: "createSubscription",
    summary: "Create a subscription and ping it",
    idempotent: true,
    body: createRequest,
    answers: { 201: "NewSubscription" },
    async handle(call, request) {
      const { body } = request;
      const tenant = await request.tenant();
      checkUrl(call, tenant, body.url);
      const headers = resolveHeaders(call, body.headers ?? [], { ...splitPassword(body.url), headers: [] });
      return idempotently(call, request, {
        tenant,
        plan: { subscriptionKey: randomUUID(), secret: body.secret ?? newSigningSecret() },
        async run({ subscriptionKey, secret }) {
          const created = await createSubscription(call, tenant, {
            rule: {
              subscriptionKey,
              eventTypes: body.event_types ?? ["*"],
              filter: body.filter ?? undefined,
            },
            url: body.url,
            secret,
            headers,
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
          return json(201, { ...(await subscriptionView(call, created)), secret });
        },
      });
    },
  }),
  route({
    ...ALL,
    method: "GET",
    operationId: "listSubscriptions",
    summary: "List a tenant's subscriptions, or every tenant's of one status",
    query: z.strictObject({ status: word(SUBSCRIPTION_STATUSES).optional(), ...directoryPage }),
    answers: { 200: "SubscriptionList" },
    async handle(call, request) {
      const { status, cursor, page_size } = request.query;
      if (status && !request.hasTenant) {
        return listEveryTenants(call, status, {
          after: decodePosition(cursor),
          size: Math.min(page_size, MAX_LISTED),
        });
      }
      const tenant = await request.tenant();
      const found = await together(
        tenant.rules.map(({ subscriptionKey }) => findSubscription(call, tenant, subscriptionKey)),
      );
      return json(200, { data: await viewsOf(call, found, status) });
    },
  }),
  route({
    ...ONE,
    method: "GET",
    operationId: "getSubscription",
    summary: "Get a subscription",
    answers: { 200: "Subscription" },
    handle: async (call, request) =>
      json(
        200,
        await subscriptionView(
          call,
          await requireSubscription(call, await request.tenant(), request.param("subscription_key")),
        ),
      ),
  }),
  route({
    ...ONE,
    method: "PATCH",
    operationId: "updateSubscription",
    summary: "Change a subscription",
    body: changeRequest,
    answers: { 200: "Subscription" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
      if (request.body.url) checkUrl(call, tenant, request.body.url);
      const changed = await updateSubscription(call, tenant, subscription.key, changeOf(call, request.body));
      if (!changed) throw new ApiError("subscriptionNotFound");
      return json(200, await subscriptionView(call, changed));
    },
  }),
  route({
    ...ONE,
    method: "DELETE",
    operationId: "deleteSubscription",
    summary: "Delete a subscription and end its open webhooks",
    answers: { 204: null },
    async handle(call, request) {
      const tenant = await request.tenant();
      const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
      await deleteSubscription(call, tenant, subscription);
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
      const webhook = await pingNow(call, tenant, subscription);
      if (!webhook) throw new ApiError("subscriptionNotFound");
      return {
        status: 201,
        body: await webhookWithData(call, webhook, await readEvent(call.table, tenant.id, webhook.eventId)),
      };
    },
  }),
];
