import { together } from "../async/together.ts";
import { bodyFormatOf } from "../endpoints/formats.ts";
import { withPayload } from "../model/event.ts";
import { bodyOf } from "../model/format/body.ts";
import { createdAtOf, webhookKeyOf } from "../model/ids.ts";
import type { Attempt } from "../model/outcome.ts";
import { attemptsMade, statusOf, type Webhook } from "../model/webhook.ts";
import { listAttempts } from "../store/attempts.ts";
import { readEvent } from "../store/events.ts";
import type { Ending } from "../store/stream.ts";
import type { ArchiveContext } from "./context.ts";
import { originOf } from "./destinations.ts";

// These lines outlive every release. A field may be added, here and in docs/archive.md, but none may change.

function time(at: number): string {
  return new Date(at).toISOString();
}

/** No response body and no error text: either can repeat a payload or a credential. */
async function attemptFields(
  call: ArchiveContext,
  webhook: Webhook,
  attempt: Attempt & { number: number },
): Promise<object> {
  return {
    number: attempt.number,
    started_at: time(attempt.startedAt),
    duration_ms: attempt.durationMs,
    trigger: attempt.trigger,
    destination: await call.destinations.of(call.table, webhook, attempt),
    url_version: attempt.urlVersion ?? null,
    redirect_to: originOf(attempt.redirectTo),
    response_status: attempt.status ?? null,
    error_code: attempt.errorCode ?? null,
  };
}

/** The delivered bytes, as a string: a format's body need not be JSON, and JSON would be open to reformatting. */
async function readBody(call: ArchiveContext, webhook: Webhook): Promise<string | null> {
  const event = withPayload(await readEvent(call.table, webhook.tenantId, webhook.eventId));
  return event ? bodyOf(await bodyFormatOf(call, webhook), event, webhook.tenantKey).toString() : null;
}

/** One line of JSON, with its line end. */
export async function lineOf(call: ArchiveContext, { webhook, finishedAt }: Ending): Promise<Buffer> {
  const { state } = webhook;
  const [attempts, body] = await together([
    listAttempts(call.table, webhook),
    call.settings.payloads ? readBody(call, webhook) : undefined,
  ]);
  const fields = {
    webhook_key: webhookKeyOf(webhook.id),
    tenant_key: webhook.tenantKey,
    subscription_key: webhook.subscriptionKey,
    event_id: webhook.eventId,
    event_type: webhook.eventType,
    is_ping: webhook.ping === true,
    status: statusOf(webhook),
    failure_reason: state.kind === "failed" ? state.reason : null,
    replay_of: webhook.replayOf ? webhookKeyOf(webhook.replayOf) : null,
    created_at: time(createdAtOf(webhook.id)),
    finished_at: time(finishedAt),
    attempts_made: attemptsMade(webhook),
    attempts: await together(attempts.map((attempt) => attemptFields(call, webhook, attempt))),
    body,
  };
  return Buffer.from(`${JSON.stringify(fields)}\n`);
}
