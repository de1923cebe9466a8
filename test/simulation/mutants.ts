// Each takes one condition, or one check that guards a write, out of the product's text as it is loaded.

/** Conditions that DynamoDB accepts, and that always or never hold. */
const ALWAYS = "attribute_exists(pk) OR attribute_not_exists(pk)";
const NEVER = "attribute_exists(never)";

const edit = (file, from, to) => [{ file, from, to }];
const RUNNER = (name) => `dispatch/runner/${name}.ts`;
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
  "only the tenant that was read is deleted": edit("store/tenants.ts", '"#space = :space"', `"${ALWAYS}"`),

  "a timer leaves a leased webhook alone": edit(
    "dispatch/wake-webhook.ts",
    "leasedUntil(webhook, clock.now())",
    "false",
  ),
  "a resend leaves a leased webhook alone": edit(
    "dispatch/resend.ts",
    "leasedUntil(webhook, call.clock.now())",
    "false",
  ),
  "a resend leaves a final webhook alone": edit("dispatch/resend.ts", "!isOpen(webhook)", "false"),
  "the lease must cover the attempt": edit(
    "dispatch/attempt.ts",
    "leaseCovers(webhook, timeoutMs, call.clock.now())",
    "true",
  ),
  "a job looks again later": edit("model/job.ts", "LATER_PASSES_MS[job.kind][job.pass]", "undefined"),
  "an old URL's answer proves nothing": edit(
    "endpoints/health.ts",
    "current.urlVersion === used.urlVersion",
    "true",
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

  "a new runner must not exist": creates("Q"),
  "a runner is as it was read": changes("Q"),
  "one step runs at a time": edit("model/runner.ts", "lease.until > now", "false"),
  "a webhook is announced before it is stored": edit(
    "dispatch/announce.ts",
    /(\n {2}const armAt = )/,
    "\n  const written = await write();\n  write = async () => written;$1",
  ),
  "a runner looks again for what the index showed late": edit(
    "model/runner.ts",
    "ageMs > LOOK_FOR_MS",
    "true",
  ),
  "a runner looks again after a step that never ended": edit(
    "model/runner.ts",
    "...leased, announcedAt: now,",
    "...leased,",
  ),
  "a step that never ended may have requests in flight": edit("model/runner.ts", ", ...inFlight]", "]"),
  "a step stops when its lease runs out": edit(
    RUNNER("step"),
    "now >= (this.lease?.until ?? 0) - SKEW_MS",
    "false",
  ),
  "a runner looks again for an announced webhook that is not stored yet": edit(
    RUNNER("deliver"),
    "if (announced) backlog.expectUnnamed(now);",
    "",
  ),
  "a step passes on the retries that it has stored": edit(RUNNER("lease"), "backlog.ownArrivals", "[]"),
  "a step passes on what was announced while it ran": edit(
    RUNNER("lease"),
    "backlog.stillExpected(runner)",
    "[]",
  ),
  "a runner comes back for a leased webhook": edit(
    RUNNER("deliver"),
    "backlog.addTimed({ id, dueAt: leaseEnd })",
    "{}",
  ),
  "a webhook that comes up during its task is looked at again": edit(
    RUNNER("step"),
    "else this.again.add(id);",
    "",
  ),
  "a runner leaves a leased webhook alone": edit(RUNNER("deliver"), "leasedUntil(webhook, now)", "undefined"),
  "a runner checks that a retry is due": edit(RUNNER("deliver"), "idle.retryAt > call.clock.now()", "false"),
  "a runner stays due while it holds webhooks": edit(
    RUNNER("step"),
    "isHeld ? (expiry?.at ?? now) : NEVER",
    "NEVER",
  ),
  "the end of a hold wakes the runner": edit("model/flow.ts", "ordersOf(after) === ordersOf(before)", "true"),
  "requests left in flight count against the next step": edit(RUNNER("gate"), "memory.carried ?? []", "[]"),
  "the rate carries over to the next step": edit(RUNNER("gate"), "memory.lastSlotAt ?? 0", "0"),
  "publishers leave an endpoint with limits to its runner": edit(
    "model/flow.ts",
    "(rateLimit ?? maxConcurrency)",
    "false",
  ),
  "Retry-After pauses the whole endpoint": edit("model/load.ts", "waitMs > 0", "false"),
  "an endpoint that is down is sent only probes": edit(
    "model/flow.ts",
    '"ACTIVE" || isDown(subscription)',
    '"ACTIVE"',
  ),
  "down takes a minute": edit("model/health.ts", "ageMs < DOWN_AFTER_MS", "false"),
  "a hold fails a webhook only after its full time": edit(
    "model/webhook.ts",
    "state.since + MAX_HOLD_MS > now",
    "false",
  ),
  "a failed probe uses up nothing": edit("model/outcome.ts", /trigger === "probe" \|\| /, ""),
  "a retry is a probe only when pings turn": edit(
    "model/checks.ts",
    /\(isDown\(judged\) \? "held" : undefined\)/,
    '"open"',
  ),
  "a retry has one catch-up": edit("model/catch-up.ts", /return !triedSinceOutage && .*;/, "return true;"),
  "a catch-up waits for Retry-After": edit("model/catch-up.ts", "(idle.notBefore ?? 0)", "0"),
  "a new URL starts with a clean record": edit(
    "model/status.ts",
    "{ ...cleanHealth(subscription, now), pingFailedAt: now }",
    "{}",
  ),
  "format 1's timers wake a runner": edit("store/format-1.ts", "outbox: nextPing ?", "outbox: false ?"),
};
