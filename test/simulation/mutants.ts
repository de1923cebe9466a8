import { scenarioOf } from "./scenario.ts";

// Each takes one condition, or one check that guards a write, out of the product's text as it is loaded.

/** Conditions that DynamoDB accepts, and that always or never hold. */
const ALWAYS = "attribute_exists(pk) OR attribute_not_exists(pk)";
const NEVER = "attribute_exists(never)";

const edit = (file, from, to) => [{ file, from, to }];
const clause = (name, to) => edit("store/revisions.ts", new RegExp(`(const ${name} = ).*;`), `$1"${to}";`);

/** `swap` keeps its condition for every item but those of one kind. */
const unguarded = (test) =>
  edit("store/revisions.ts", "unchangedSince(record.rev, rev)", `${test} ? undefined : $&`);
const creates = (prefix) => unguarded(`!record.rev && toItem(next).pk[0] === "${prefix}"`);
const changes = (prefix) => unguarded(`record.rev && toItem(next).pk[0] === "${prefix}"`);
const overwritten = (prefix) =>
  edit("store/revisions.ts", "{ expression, values:", `item.pk[0] === "${prefix}" ? undefined : $&`);

export const MUTANTS = {
  "a new webhook must not exist": creates("W"),
  "a webhook is as it was read": changes("W"),
  "a new subscription must not exist": creates("S"),
  "a subscription is as it was read": changes("S"),
  "a new tenant must not exist": creates("T"),
  "a tenant is as it was read": changes("T"),
  "a new job must not exist": creates("J"),
  "a job is as it was read": changes("J"),
  "a new token must not exist": creates("K"),
  "a new event must not exist": overwritten("E"),
  "a new idempotency key must not exist": overwritten("I"),
  "an idempotency key is as it was read": changes("I"),
  "a repeated write knows itself": clause("IS_OWN_WRITE", NEVER),
  "an expired item may be replaced": clause("HAS_EXPIRED", NEVER),
  "an event's life is only ever extended": edit("store/events.ts", '"expiresAt < :until"', `"${ALWAYS}"`),
  "slots are appended only to a backlog": edit(
    "store/rate-slots.ts",
    "freeAtMicros >= :now",
    "attribute_exists(pk)",
  ),
  "slots start afresh only with no backlog": edit(
    "store/rate-slots.ts",
    "attribute_not_exists(pk) OR freeAtMicros < :now",
    ALWAYS,
  ),
  "only the tenant that was read is deleted": edit("store/tenants.ts", '"#space = :space"', `"${ALWAYS}"`),

  "a timer checks that the webhook is due": edit(
    "dispatch/wake-webhook.ts",
    "webhook.dueAt <= clock.now()",
    "true",
  ),
  "a timer leaves a leased webhook alone": edit(
    "dispatch/wake-webhook.ts",
    "isLeased(webhook, clock.now())",
    "false",
  ),
  "a resend leaves a leased webhook alone": edit(
    "dispatch/resend.ts",
    "isLeased(webhook, call.clock.now())",
    "false",
  ),
  "a resend leaves a final webhook alone": edit("dispatch/resend.ts", "!isOpen(webhook)", "false"),
  "the lease must cover the attempt": edit(
    "dispatch/attempt.ts",
    "!leaseCovers(webhook, timeoutMs, now)",
    "false",
  ),
  "a hold is checked again once stored": edit(
    "dispatch/dispatch.ts",
    "recheckHold(call, webhook);",
    "undefined;",
  ),
  "a job looks again later": edit("model/job.ts", "LATER_PASSES_MS[job.kind][job.pass]", "undefined"),
  "an old URL's answer proves nothing": edit(
    "endpoints/health.ts",
    "subscription.urlVersion !== used.urlVersion",
    "false",
  ),
  "a stale plan moves to a new id": edit(
    "publish/create-webhooks.ts",
    /(const PLAN_GOES_STALE_MS = ).*;/,
    "$1Infinity;",
  ),
  "a dead letter is given one replay": edit("publish/replay.ts", "&& !webhook.replayId", ""),
  "an event outlives its webhooks": edit("store/webhooks.ts", "bodyExtension(webhook, now)", "undefined"),
  "only the settled past is tallied": edit("history/count.ts", /(const SETTLED_AFTER_MS = ).*;/, "$1 0;"),
  "a first attempt under way is not tallied": edit("history/count.ts", "traceable = false", ""),
};

/** A seed counts only if the intact product passes it. */
export async function firstFailure(mutant, intact, seeds) {
  for (let seed = 1; seed <= seeds; seed++) {
    const { violation } = await mutant(scenarioOf(seed));
    if (violation && !(await intact(scenarioOf(seed))).violation) return { seed, ...violation };
  }
}
