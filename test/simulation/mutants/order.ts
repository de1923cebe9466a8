import { ALWAYS, edit } from "./edits.ts";

const MODEL = "model/order.ts";
const FINDING = "events/order.ts";
const SLOTS = "store/slots.ts";
const STEP = "dispatch/runner/order.ts";
const REPORT = "dispatch/report.ts";
const CREATE = "publish/create-webhooks.ts";

export const ORDER = {
  "order: a slot is taken once": edit(SLOTS, "attribute_not_exists(pk) OR #id", `${ALWAYS} OR #id`),
  "order: a slot lasts while its webhook is open": edit("store/webhooks.ts", /await keepSlot\(.*;/, ""),
  "order: a number is above the last": edit(MODEL, "Math.max(last.number + 1, now)", "now"),
  "order: a number follows the clock": edit(MODEL, "Math.max(last.number + 1, now)", "last.number + 1"),
  "order: a webhook fills only its own slot": edit(
    MODEL,
    "webhook?.order?.position === slot.position",
    "!!webhook",
  ),
  "order: a turn is over only at its end": edit(MODEL, "!isOpen(webhook) && webhook.order", "webhook.order"),
  "order: a cancelled webhook has not had its turn": edit(
    MODEL,
    ' && webhook.order?.turn === "admitted"',
    "",
  ),
  "order: only an open webhook blocks the next": edit(
    MODEL,
    'isOpen(previous) ? "blocked" : undefined',
    '"blocked"',
  ),
  "order: an empty slot is waited for": edit(FINDING, "ageMs > SETTLED_AFTER_MS", "true"),
  "order: an empty slot is fenced before it is passed": edit(FINDING, /await movePlanned\([^;]*;/, ""),
  "order: a fenced slot is read again": edit(FINDING, "fills(landed, slot)", "false"),
  "order: only an ordered subscription keeps order": edit(CREATE, "subscription.ordered ?", "true ?"),
  "order: a batch takes its slots in turn": edit(CREATE, "await place?.earlierStored", ""),
  "order: a batch's event does not pass one that failed": edit(
    "publish/in-order.ts",
    "Promise.resolve(last.stored)",
    "$&.catch(() => undefined)",
  ),
  "order: a runner renews the holds behind a retry": edit(
    "dispatch/runner/step.ts",
    " || backlog.nextDueAt !== NEVER ?",
    " ?",
  ),
  "order: a publish sends only what is admitted": edit(
    "dispatch/dispatch.ts",
    "!isAdmitted(webhook)",
    "false",
  ),
  "order: a resend waits its turn": edit("dispatch/resend.ts", "await findAhead(call, webhook)", "false"),
  "order: a step sends only what is admitted": edit(STEP, "if (!ahead)", "if (true)"),
  "order: a step comes back to an empty slot": edit(STEP, ": ahead.lookAt", ": undefined"),
  "order: a success is reported unless it has unblocked the next": edit(
    STEP,
    "unblocked && !step.handedOver ?",
    "true ?",
  ),
  "order: the next is sent only once the success is stored": edit(STEP, "const isStored =", "$& true;"),
  "order: the next is leased without being admitted": edit(
    "dispatch/runner/deliver.ts",
    "withTurn(next, undefined)",
    'withTurn(next, "admitted")',
  ),
  "order: a poll gives only what is admitted": edit("polling/prepare.ts", "if (!ahead)", "if (true)"),
  "a poll leaves another consumer's lease alone": edit("model/polling.ts", " || endedAt > now", ""),
  "order: a success is reported unless it has leased the next": edit(
    STEP,
    "step, next ? markReported",
    "step, true ? markReported",
  ),
  "order: a runner looks again for an unblocking that has not landed": edit(
    "dispatch/runner/keep.ts",
    "candidate.announced && isBlocked(webhook)",
    "false",
  ),
  "order: a slot keeps its number": edit(SLOTS, "#number = :number", "$& OR #id = :id"),
  "a release ends only the lease that it found": edit(
    "polling/acknowledge.ts",
    "webhook.polled?.at === known.polled?.at",
    "true",
  ),
  "order: an end stays due until the next is unblocked": edit(
    "model/webhook.ts",
    "webhook.order !== undefined && !isBlocked(webhook)",
    "false",
  ),
  "order: an end waits for an empty slot after it": edit(
    REPORT,
    "earliest(busyUntil, lookAt)",
    "earliest(busyUntil)",
  ),
  "order: an unblocking is announced": edit(
    REPORT,
    "announceAndSave(call, subscription, withTurn(next, undefined))",
    "changeWebhook(call.table, next, (one) => withTurn(one, undefined), call.clock.now())",
  ),
  "order: an unblocking that loses a race is tried again": edit(
    REPORT,
    "return unblockNext(call, ended, onUnblocked)",
    "return",
  ),
};
