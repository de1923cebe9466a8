import { together } from "../async/together.ts";
import { awsExternalIdOf } from "../destinations/aws/external-id.ts";
import { checkAtOf } from "../dispatch/announce.ts";
import { platformRef } from "../endpoints/certificates.ts";
import { openCredentials } from "../endpoints/credentials.ts";
import { findWaitingSince } from "../endpoints/waiting.ts";
import type { Pems } from "../model/certificate.ts";
import { MASK } from "../model/credentials.ts";
import { typeOf } from "../model/destination.ts";
import { flowOf, flowReasonOf } from "../model/flow.ts";
import { REKNOCK_FORMAT } from "../model/format/built-in.ts";
import { gapsOf } from "../model/retry-policy.ts";
import type { Subscription } from "../model/subscription.ts";
import { formatTime } from "../model/time.ts";
import { maskUrl } from "../model/url-mask.ts";
import { readCertificate } from "../store/certificates.ts";
import type { SubscriptionWithRule } from "../subscriptions/manage.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";
import { pauseView, timeOrNull } from "./views.ts";

type View = Answer<"Subscription">;

interface ViewOptions {
  readOnly?: boolean;
  /** Its public PEMs are shown only if these are given: a list of them could be too large to send. */
  pems?: Pems;
  /** It has just been created, so nothing can be waiting. */
  isNew?: boolean;
}

async function tlsView(call: ApiContext, { tls }: Subscription, pems?: Pems): Promise<View["tls"]> {
  if (!tls) return null;
  const { certificateKey } = tls;
  const facts = (certificateKey ? await readCertificate(call.table, platformRef(certificateKey)) : tls)
    ?.facts;
  return {
    has_ca: tls.hasCa === true,
    ...(pems && { ca: pems.ca ?? null, cert: pems.cert ?? null }),
    certificate_key: certificateKey ?? null,
    subject: facts?.subject ?? null,
    expires_at: timeOrNull(facts?.notAfter),
  };
}

async function oauth2View(
  call: ApiContext,
  subscription: Subscription,
  readOnly: boolean,
): Promise<View["oauth2"]> {
  const client = subscription.hasOAuth2 && (await openCredentials(call, subscription)).oauth2;
  if (!client) return null;
  return {
    token_url: readOnly ? maskUrl(client.tokenUrl) : client.tokenUrl,
    client_id: client.clientId,
    scope: client.scope ?? null,
    audience: client.audience ?? null,
    auth_method: client.authMethod,
  };
}

export async function subscriptionView(
  call: ApiContext,
  { subscription, rule }: SubscriptionWithRule,
  { readOnly = false, pems, isNew }: ViewOptions = {},
): Promise<View> {
  const [waitingSince, tls, oauth2] = await together([
    isNew ? undefined : findWaitingSince(call, subscription),
    tlsView(call, subscription, pems),
    oauth2View(call, subscription, readOnly),
  ]);
  const now = call.clock.now();
  const { outage, lastError } = subscription.health;
  const checkAt = checkAtOf(call, subscription);
  return {
    subscription_key: subscription.key,
    tenant_key: subscription.tenantKey,
    external_id: subscription.externalId ?? null,
    version: subscription.version,
    type: typeOf(subscription),
    url: readOnly ? maskUrl(subscription.url) : subscription.url,
    target_arn: subscription.targetArn ?? null,
    role_arn: subscription.roleArn ?? null,
    aws_external_id: subscription.roleArn ? awsExternalIdOf(call.config, subscription.tenantId) : null,
    idle_timeout_seconds: subscription.idleTimeoutSeconds ?? null,
    description: subscription.description,
    event_types: rule.eventTypes,
    filter: rule.filter ? Object.fromEntries(rule.filter) : null,
    retry_policy: subscription.retryPolicy,
    retry_gaps_seconds: [...gapsOf(subscription.retryPolicy)],
    timeout_seconds: subscription.timeoutSeconds,
    headers: Object.fromEntries(subscription.headerNames.map((name) => [name, MASK])),
    rate_limit: subscription.rateLimit ?? null,
    max_concurrency: subscription.maxConcurrency ?? null,
    catch_up: subscription.catchUp,
    ordered: subscription.ordered === true,
    accepts_examples: subscription.acceptsExamples === true,
    format: subscription.format ?? REKNOCK_FORMAT,
    signing: subscription.publicKey ? "ed25519" : "hmac",
    secret_kind: subscription.publicKey ? "ed25519" : subscription.plainSecret ? "plain" : "standard",
    public_key: subscription.publicKey ?? null,
    tls,
    oauth2,
    status: subscription.status,
    status_changed_at: formatTime(subscription.statusChangedAt),
    ...pauseView(subscription.pausedUntil, now),
    flow: flowOf(subscription, now),
    flow_reason: flowReasonOf(subscription, now) ?? null,
    waiting_since: timeOrNull(waitingSince),
    failing_since: timeOrNull(outage?.since),
    last_error: lastError?.message ?? null,
    last_error_code: lastError?.code ?? null,
    next_check_at: timeOrNull(checkAt && Math.max(checkAt, subscription.load.pausedUntil ?? 0)),
    created_at: formatTime(subscription.createdAt),
  };
}
