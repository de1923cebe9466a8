import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { type EventRef, isOfType, type Selector, selects } from "../model/cancellation.ts";
import type { EventRecord } from "../model/event.ts";
import { type IdRange, intersect, isWithin } from "../model/ids.ts";
import { subscriptionKeysOf, type Tenant } from "../model/tenant.ts";
import { MINUTE_MS } from "../model/time.ts";
import type { Webhook } from "../model/webhook.ts";
import { scanDue } from "../store/due.ts";
import { scanEventList } from "../store/event-lists.ts";
import { readEvent } from "../store/events.ts";
import { DUE_PARTITIONS } from "../store/keys.ts";
import { MARKER_DUE_AFTER_MS, minuteOf } from "../store/markers.ts";
import { take } from "../store/streams.ts";
import { listTenants } from "../store/tenant-directory.ts";
import { readOwner } from "../store/tenants.ts";
import { OUTSTANDING_GROUPS, scanUnsent, type Unsent } from "../store/unsent.ts";
import { findFirstAttempts, readWebhook } from "../store/webhooks.ts";

// Where a cancellation finds its events, a page at a time. A job and a dry run go through the same pages.

export const PAGE_SIZE = 250;
const TENANTS_AT_ONCE = 25;

/** The events that a selector names by id or by reference. They may not exist, or not match the rest of it. */
export async function namedEvents(
  call: DispatchContext,
  { tenant, eventIds, reference = "" }: Selector,
  cursor: string | undefined,
): Promise<{ events: EventRef[]; cursor?: string }> {
  if (tenant && eventIds) {
    const [from, to] = [Number(cursor ?? 0), Number(cursor ?? 0) + PAGE_SIZE];
    const events = eventIds.slice(from, to).map((eventId) => ({ tenantId: tenant.tenantId, eventId }));
    return { events, cursor: to < eventIds.length ? String(to) : undefined };
  }
  const list = scanEventList(
    call.table,
    { tenantId: tenant?.tenantId, reference },
    { before: cursor, expect: PAGE_SIZE },
  );
  const pointers = await take(list, PAGE_SIZE);
  return {
    events: pointers.map(({ tenantId, eventId }) => ({ tenantId, eventId })),
    cursor: pointers[PAGE_SIZE - 1]?.id,
  };
}

/** The selector's tenant, or the next few of all after the key `after`. */
export async function tenantsOf(
  call: DispatchContext,
  { tenant }: Selector,
  after: string | undefined,
): Promise<{ tenants: Tenant[]; after?: string }> {
  if (!tenant) return listTenants(call.table, { after, size: TENANTS_AT_ONCE });
  const owner = await readOwner(call.table, tenant);
  return { tenants: owner ? [owner] : [] };
}

/** A tenant's webhooks of the selector's type that are open or dead letters, oldest first. */
export async function* unsentOf(
  call: DispatchContext,
  selector: Selector,
  tenant: Tenant,
  range: IdRange,
): AsyncGenerator<Unsent> {
  const subscriptionKeys = subscriptionKeysOf(tenant);
  const scan = {
    tenantId: tenant.id,
    subscriptionKeys,
    groups: OUTSTANDING_GROUPS,
    range,
    expect: PAGE_SIZE,
  };
  for await (const row of scanUnsent(call.table, scan)) if (isOfType(selector, row.eventType)) yield row;
}

/** A first attempt inside a publish is in no subscription's partitions. It, or its minute's marker, is due within minutes. */
export async function firstAttemptsOf(
  call: DispatchContext,
  selector: Selector,
  range: IdRange,
): Promise<Webhook[]> {
  const { table, clock } = call;
  const until = clock.now() + MARKER_DUE_AFTER_MS + MINUTE_MS;
  async function* candidates(shard: string): AsyncGenerator<{ tenantId: string; id: string }> {
    for await (const { timer } of scanDue(table, shard, 0, until)) {
      const { kind, tenantId, key } = timer;
      if (tenantId !== (selector.tenant?.tenantId ?? tenantId)) continue;
      if (kind === "webhook" && isWithin(range, key)) yield { tenantId, id: key };
      if (kind === "marker") yield* findFirstAttempts(table, tenantId, intersect(minuteOf(key), range));
    }
  }
  const due = (await together(DUE_PARTITIONS.map((shard) => take(candidates(shard))))).flat();
  const once = [...new Map(due.map((ref) => [ref.id, ref])).values()];
  const rows = await together(once.map(({ tenantId, id }) => readWebhook(table, tenantId, id)));
  return rows.filter(
    (row): row is Webhook =>
      row?.state.kind === "sending" &&
      row.madeBy !== "replay" &&
      !row.ping &&
      isOfType(selector, row.eventType),
  );
}

/** Those of `events` that exist and match, each once. */
export async function readSelected(
  call: DispatchContext,
  selector: Selector,
  events: EventRef[],
): Promise<EventRecord[]> {
  const found = await together(
    events.map(({ tenantId, eventId }) => readEvent(call.table, tenantId, eventId)),
  );
  const matching = found.filter((event) => event !== undefined).filter((event) => selects(selector, event));
  return [...new Map(matching.map((event) => [`${event.tenantId}#${event.id}`, event])).values()];
}
