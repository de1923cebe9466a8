import { changes, creates, edit, overwritten } from "./edits.ts";

const OUTSTANDING = "model/outstanding.ts";
const PAYLOADS = "store/payloads.ts";
const FLOW = "model/flow.ts";

export const DESK = {
  "an event is as it was read": changes("E"),
  "a cancellation finds first attempts": edit(
    "jobs/cancel.ts",
    '"named" : "first attempts"',
    '"named" : "unsent"',
  ),
  "a cancellation leaves a leased webhook alone": edit(
    "events/siblings.ts",
    "leasedUntil(webhook, now)",
    "undefined",
  ),
  "a cancellation waits for attempts under way": edit("jobs/cancel.ts", "if (!work.busy)", "if (true)"),
  "a cancellation looks again later": edit("model/job.ts", /cancel: \[.*\],/, "cancel: [],"),
  "a cancellation keeps to its type": edit("model/cancellation.ts", "eventType === undefined", "true"),
  "a cancellation leaves later events alone": edit(
    "api/routes/stopping.ts",
    /, to: newWebhookId\(.*?\)\) /,
    " ",
  ),
  "a cancelled event gets no further attempt": edit("dispatch/give-up.ts", "if (mark)", "if (false)"),
  "a repeated publish leaves a cancelled event alone": edit(
    "publish/publish.ts",
    "cancelled?.[subscriptionKey]",
    "false",
  ),
  "a replay overrides a cancellation": edit(OUTSTANDING, "mark === overrides", "false"),
  "a cancellation's later passes leave a replay alone": edit(
    "events/cancel.ts",
    /!isClosed\(.*\)\)/,
    'one.state.kind === "failed" && one.state.reason !== "cancelled"',
  ),

  "an erasure takes the payload's own item": edit("events/erase.ts", /await removePayload\(.*;/, ""),
  "an erasure takes response excerpts": edit("events/erase.ts", "planned.map(", "[].map("),
  "an erasure takes the excerpts of an expired webhook": edit(
    "events/erase.ts",
    "planned.map(",
    "cancelled.webhooks.map(",
  ),
  "a repeated publish leaves an erased event alone": edit(
    "publish/publish.ts",
    "first.erasedAt !== undefined",
    "false",
  ),

  "a new payload must not exist": overwritten("D"),
  "a payload is as it was read": changes("D"),
  "an open webhook keeps its payload": edit(
    "store/webhooks.ts",
    'idle.kind !== "new" || webhook.madeBy !== undefined',
    "false",
  ),
  "an outstanding webhook keeps its payload": edit(
    "store/webhooks.ts",
    ": isOutstanding(webhook)",
    ": false",
  ),
  "a payload stays until its last webhook lets go": edit(PAYLOADS, "keptFor.length > 0", "false"),
  "a payload goes once nothing needs it": edit(PAYLOADS, "!payload.keptFor.includes(id)", "true"),

  "a pause holds the queue": edit(
    FLOW,
    "isDown(subscription) || isPaused(subscription)",
    "isDown(subscription)",
  ),
  "a pause holds retries": edit(FLOW, /=== true \|\|\s+isPaused\(subscription\)/, "=== true"),
  "a pause holds checks": edit("model/checks.ts", '"DISABLED" || isPaused(subscription)', '"DISABLED"'),
  "a pause refuses a resend": edit("dispatch/resend.ts", "isPaused(subscription)", "false"),
  "a pause ends a ping": edit("dispatch/dispatch.ts", "isPaused(subscription)", "false"),
  "a pause reaches a new subscription": edit(
    "subscriptions/create.ts",
    /(withTenantPause\(.*)tenant\.pause/g,
    "$1undefined",
  ),
  "a pause stops a hold's time": edit(FLOW, "if (isPaused(subscription)) return undefined;", ""),
  "a hold's time starts again after a pause": edit(FLOW, "isPaused(before) &&", "false &&"),
  "a pause's end wakes the runner": edit(FLOW, /\[\s+isPaused\(subscription\),/, "["),
  "a pause ends at its time": edit(
    "model/subscription.ts",
    "earliest(listBy, pausedUntil,",
    "earliest(listBy,",
  ),
  "a job finishes a pause that crashed": edit("jobs/pause.ts", "if (tenant)", "if (false)"),
  "an older copy of a pause does not undo a newer": edit(
    "model/pause.ts",
    "pause.version > pauseVersion",
    "true",
  ),

  "only an event's latest webhook is outstanding": edit(OUTSTANDING, "isLater(one, webhook))", "false)"),
  "an event that got through is never outstanding again": edit(
    OUTSTANDING,
    "deliveredBy(siblings) !== undefined",
    "false",
  ),
  "a cancelled event is never outstanding again": edit(OUTSTANDING, "siblings.some(isCancelled)", "false"),
  "a replay's end is told to its siblings": edit(
    "model/webhook.ts",
    "return !standsAlone(webhook) ||",
    "return",
  ),
  "format 1's dead letters are checked": edit("store/webhook-items.ts", "failureReason && !checked", "false"),
  "a recover counts each replay once": edit("store/job-results.ts", ".includes(name)", ".includes(0)"),
  "a recover's new counts must not exist": creates("L"),
  "a recover's counts are as they were read": changes("L"),

  "a webhook keeps its body when its format changes": edit(
    "dispatch/runner/deliver.ts",
    "bodyFormatOf(call, idle)",
    "step.format",
  ),
  "a replay keeps its original's body": edit("api/routes/replays.ts", "old && !current_body", "false"),
  "a recover keeps its original's body": edit("jobs/recover.ts", "job.currentBody", "true"),
};
