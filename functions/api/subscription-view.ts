import { checkAtOf } from "../dispatch/announce.ts";
import { findWaitingSince } from "../endpoints/waiting.ts";
import { MASK } from "../model/credentials.ts";
import { flowOf, flowReasonOf } from "../model/flow.ts";
import { gapsOf } from "../model/retry-policy.ts";
import { formatTime } from "../model/time.ts";
import { maskUrl } from "../model/url-mask.ts";
import type { SubscriptionWithRule } from "../subscriptions/manage.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";
import { pauseView, timeOrNull } from "./views.ts";

export async function subscriptionView(
  call: ApiContext,
  { subscription, rule }: SubscriptionWithRule,
  readOnly = false,
): Promise<Answer<"Subscription">> {
  const waitingSince = await findWaitingSince(call, subscription);
  const now = call.clock.now();
  const { outage, lastError } = subscription.health;
  const checkAt = checkAtOf(call, subscription);
  return {
    subscription_key: subscription.key,
    tenant_key: subscription.tenantKey,
    external_id: null,
    version: subscription.version,
    url: readOnly ? maskUrl(subscription.url) : subscription.url,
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
    format: subscription.format ?? "reknock",
    signing: "hmac",
    secret_kind: "standard",
    public_key: null,
    tls: null,
    oauth2: null,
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
