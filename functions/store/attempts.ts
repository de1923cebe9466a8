import { together } from "../async/together.ts";
import { idFloor } from "../model/ids.ts";
import type { Attempt } from "../model/outcome.ts";
import { attemptsMade, expiryOf, MAX_HOLD_MS, type Webhook } from "../model/webhook.ts";
import { fieldsOf, type Item } from "./items.ts";
import { keys } from "./keys.ts";
import { take } from "./streams.ts";
import type { Table } from "./table.ts";

/**
 * Written before the outcome, as an item of its own: an update is billed for the whole item. The key is
 * unique to the request, so no condition is needed.
 */
export async function logFailedAttempt(table: Table, webhook: Webhook, attempt: Attempt): Promise<void> {
  const number = attemptsMade(webhook) + 1;
  // It must outlive the rest of the schedule and a hold.
  const expiresAt = expiryOf(webhook, attempt.startedAt + 2 * MAX_HOLD_MS);
  const key = keys.attempt(webhook.tenantId, webhook.id, `${idFloor(attempt.startedAt)}#${number}`);
  await table.put({ ...key, ...attempt, number, expiresAt });
}

function scanAttempts(
  table: Table,
  { tenantId, id }: Pick<Webhook, "tenantId" | "id">,
): AsyncGenerator<Item> {
  const { pk, sk } = keys.attempt(tenantId, id, "");
  return table.query({ partition: pk, from: sk, to: `${sk}~`, pageSize: 100 });
}

/** An endpoint's answer may repeat the payload. */
export async function eraseExcerpts(table: Table, webhook: Pick<Webhook, "tenantId" | "id">): Promise<void> {
  const items = (await take(scanAttempts(table, webhook))).filter(({ responseBody }) => responseBody);
  await together(items.map((item) => table.put({ ...item, responseBody: undefined })));
}

/** A week of probes, one every 5 minutes, is more than anyone reads or a response can hold. */
const MAX_PROBES_SHOWN = 100;

type Numbered = Attempt & { number: number };

/** Oldest first. Where a fault of ours cut an attempt short, its repeat stands in for it. */
export async function listAttempts(table: Table, webhook: Webhook): Promise<Numbered[]> {
  const { state, failures, extras = 0 } = webhook;
  const byNumber = new Map<number, Numbered>();
  if (failures + extras > 0) {
    for await (const item of scanAttempts(table, webhook)) {
      const attempt = fieldsOf<Numbered>(item);
      if (attempt.number <= failures + extras) byNumber.set(attempt.number, attempt);
    }
  }
  const failed = [...byNumber.values()].sort((a, b) => a.number - b.number);
  const hidden = new Set(failed.filter(({ trigger }) => trigger === "probe").slice(0, -MAX_PROBES_SHOWN));
  const shown = failed.filter((attempt) => !hidden.has(attempt));
  return state.kind === "sent" ? [...shown, { ...state.attempt, number: attemptsMade(webhook) }] : shown;
}
