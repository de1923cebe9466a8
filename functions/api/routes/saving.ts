import { randomUUID } from "node:crypto";
import { together } from "../../async/together.ts";
import { defaultFormat } from "../../endpoints/formats.ts";
import { verifierOf } from "../../model/signature.ts";
import { MAX_SUBSCRIPTIONS, type Tenant } from "../../model/tenant.ts";
import { ApiError } from "../../requests/errors.ts";
import { anyTenantKey } from "../../requests/fields.ts";
import { findSubscription, requireSubscription } from "../../requests/lookups.ts";
import { parseSettings, validate, validateFully } from "../../requests/validate.ts";
import { readTenant } from "../../store/tenants.ts";
import { createSubscription, draftSubscription } from "../../subscriptions/create.ts";
import { findByExternalId } from "../../subscriptions/external-ids.ts";
import type { SubscriptionWithRule } from "../../subscriptions/manage.ts";
import { openSettings, type Saved, type Wanted } from "../../subscriptions/settings.ts";
import { planChange, type SubscriptionChange, updateSubscription } from "../../subscriptions/update.ts";
import type { Answer } from "../answers/index.ts";
import type { ApiContext } from "../context.ts";
import { json, type Reply, readQuery } from "../gateway.ts";
import { idempotently } from "../idempotency.ts";
import { checkPatterns, withWarnings } from "../pattern-warnings.ts";
import { type Route, type RouteRequest, route } from "../route.ts";
import {
  changeRequest,
  createRequestFor,
  type SettingsRequest,
  saveQuery,
} from "../schemas/subscriptions.ts";
import { nextSecrets } from "../secret-settings.ts";
import { type Asker, checkSettings, requireSettings } from "../settings.ts";
import { subscriptionView } from "../subscription-view.ts";
import { requireVersion, versioned } from "../versions.ts";

type Request = RouteRequest<{ dry_run?: boolean }, unknown>;

function askerOf({ principal }: Request, tenant: Tenant): Asker {
  return { tenant, isAdmin: principal?.kind === "admin" };
}

/** An import's dry run asks about tenants that the real one would create first. */
async function tenantToCreateIn(call: ApiContext, request: Request): Promise<Tenant> {
  if (!request.query.dry_run || request.principal?.tenant) return request.tenant();
  const key = validate(anyTenantKey, readQuery(request.gateway).tenant_key, "tenant_key");
  return (await readTenant(call.table, key)) ?? { key, id: "", createdAt: 0, rules: [], portalEpoch: 0 };
}

async function findNamed(
  call: ApiContext,
  tenant: Tenant,
  { external_id }: Partial<SettingsRequest>,
): Promise<SubscriptionWithRule | undefined> {
  const subscription = external_id && (await findByExternalId(call, tenant, external_id));
  if (!subscription) return undefined;
  // One that format 1 stored may still have its rule on the tenant alone.
  return subscription.rule
    ? { subscription, rule: subscription.rule }
    : findSubscription(call, tenant, subscription.key);
}

function changeOf(call: ApiContext, asker: Asker, body: SettingsRequest): SubscriptionChange {
  return ({ status }, settings) =>
    requireSettings(call, asker, body, { settings, isPending: status === "PENDING" });
}

/** Here ACTIVE only means "not switched off", as in a create. It does not clear PENDING or ERROR each time it is sent. */
function repeatOf(call: ApiContext, asker: Asker, body: SettingsRequest): SubscriptionChange {
  return (present, settings) => {
    const isOn = body.status === "ACTIVE" && present.status !== "DISABLED";
    return changeOf(call, asker, isOn ? { ...body, status: undefined } : body)(present, settings);
  };
}

async function update(
  call: ApiContext,
  tenant: Tenant,
  found: SubscriptionWithRule,
  change: SubscriptionChange,
): Promise<Saved> {
  const saved = await updateSubscription(call, tenant, found, change);
  if (saved === "gone") throw new ApiError("subscriptionNotFound");
  if (saved === "taken") throw new ApiError("externalIdTaken");
  return saved;
}

function noRoom(): ApiError {
  return new ApiError("subscriptionLimit", String(MAX_SUBSCRIPTIONS));
}

function savedView(call: ApiContext, saved: Saved, isNew = false): Promise<Answer<"Subscription">> {
  return subscriptionView(call, saved, { pems: saved.settings.tls, isNew });
}

function resultOf({ changed }: Saved, isNew: boolean): Pick<Answer<"NewSubscription">, "result" | "changed"> {
  return { result: isNew ? "created" : changed.length > 0 ? "updated" : "unchanged", changed };
}

async function createdReply(call: ApiContext, saved: Saved, isNew: boolean): Promise<Reply> {
  const { secrets, options } = saved.settings;
  return versioned(isNew ? 201 : 200, {
    ...(await savedView(call, saved, isNew)),
    ...(options.externalId !== undefined && resultOf(saved, isNew)),
    secret: verifierOf(secrets),
  });
}

async function tryCreate(call: ApiContext, asker: Asker, body: SettingsRequest): Promise<Reply> {
  const named = await findNamed(call, asker.tenant, body);
  const planned = named
    ? await planChange(call, named, repeatOf(call, asker, body))
    : await draftSubscription(call, asker.tenant, "", await requireSettings(call, asker, body));
  if (planned === "full") throw noRoom();
  return json(200, { ...(await savedView(call, planned, !named)), ...resultOf(planned, !named), secret: "" });
}

async function create(
  call: ApiContext,
  asker: Asker,
  request: RouteRequest<unknown, SettingsRequest>,
): Promise<Reply> {
  const { body } = request;
  const repeat = async (tenant: Tenant, named: SubscriptionWithRule): Promise<Reply> =>
    createdReply(call, await update(call, tenant, named, repeatOf(call, asker, body)), false);

  const named = await findNamed(call, asker.tenant, body);
  // A request that is refused does not use up its Idempotency-Key.
  const wanted: Wanted = await (named
    ? repeatOf(call, asker, body)(named.subscription, await openSettings(call, named))
    : requireSettings(call, asker, body));
  // The plan must not take an existing subscription's secret: that one may be gone when the plan is carried out again.
  const secrets = named ? nextSecrets(body, undefined, call.clock.now()) : wanted.settings.secrets;
  return idempotently(call, request, {
    tenant: asker.tenant,
    plan: { subscriptionKey: randomUUID(), secret: secrets.secret },
    async run({ subscriptionKey, secret }) {
      // Under the plan's own key, it is what this request made before it died.
      if (named && named.subscription.key !== subscriptionKey) return repeat(asker.tenant, named);
      const settings = { ...wanted.settings, secrets: { ...secrets, secret } };
      const created = await createSubscription(call, asker.tenant, subscriptionKey, { ...wanted, settings });
      if (created === "gone") throw new ApiError("subscriptionNotFound");
      if (!("refusedBy" in created)) return createdReply(call, created, true);
      const { refusedBy: tenant } = created;
      const rival = await findNamed(call, tenant, body);
      if (rival) return repeat(tenant, rival);
      throw tenant.rules.length >= MAX_SUBSCRIPTIONS ? noRoom() : new ApiError("externalIdTaken");
    },
  });
}

export const savingRoutes: Route[] = [
  route({
    method: "POST",
    path: "/v1/webhook-subscriptions",
    operationId: "createSubscription",
    summary: "Create a subscription and ping it, or update the one that has its external_id",
    access: "tenant",
    idempotent: true,
    query: saveQuery,
    documentedBody: changeRequest,
    read: (_call, text) => parseSettings(text),
    answers: { 200: "NewSubscription", 201: "NewSubscription" },
    async handle(call, request) {
      // The formats are read in the same request as the tenant, and kept for the checks.
      const [tenant] = await together([tenantToCreateIn(call, request), defaultFormat(call)]);
      const asker = askerOf(request, tenant);
      const body = await validateFully(createRequestFor(request.body), request.body, async (fields) => {
        const named = await findNamed(call, tenant, fields);
        return (await checkSettings(call, asker, fields, named && (await openSettings(call, named)))).errors;
      });
      const named = body.event_types && (await findNamed(call, tenant, body));
      const warnings = await checkPatterns(call, tenant, body.event_types, named?.rule.eventTypes);
      const saving = request.query.dry_run
        ? tryCreate(call, asker, body)
        : create(call, asker, { ...request, body });
      return withWarnings(await saving, warnings);
    },
  }),
  route({
    method: "PATCH",
    path: "/v1/webhook-subscriptions/{subscription_key}",
    operationId: "updateSubscription",
    summary: "Change a subscription",
    access: "tenant",
    conditional: true,
    query: saveQuery,
    documentedBody: changeRequest,
    read: (_call, text) => parseSettings(text),
    answers: { 200: "Subscription" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const asker = askerOf(request, tenant);
      const found = await requireSubscription(call, tenant, request.param("subscription_key"));
      const body = await validateFully(
        changeRequest,
        request.body,
        async (fields) => (await checkSettings(call, asker, fields, await openSettings(call, found))).errors,
      );
      const change: SubscriptionChange = (present, settings) => {
        requireVersion(request.gateway, present);
        return changeOf(call, asker, body)(present, settings);
      };
      const warnings = await checkPatterns(call, tenant, body.event_types, found.rule.eventTypes);
      if (!request.query.dry_run) {
        const saved = await update(call, tenant, found, change);
        return withWarnings(versioned(200, await savedView(call, saved)), warnings);
      }

      const planned = await planChange(call, found, change);
      const named = await findNamed(call, tenant, body);
      if (named && named.subscription.key !== found.subscription.key) throw new ApiError("externalIdTaken");
      return withWarnings(json(200, await savedView(call, planned)), warnings);
    },
  }),
];
