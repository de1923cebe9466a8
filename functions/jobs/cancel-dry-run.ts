import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { matchEvent } from "../events/cancel.ts";
import { checkTime, OutOfTime } from "../history/time-limit.ts";
import { type EventRef, namesEvents, type Selector } from "../model/cancellation.ts";
import type { IdRange } from "../model/ids.ts";
import type { Tenant } from "../model/tenant.ts";
import { chunksOf } from "../store/streams.ts";
import { readWebhook } from "../store/webhooks.ts";
import {
  firstAttemptsOf,
  namedEvents,
  PAGE_SIZE,
  readSelected,
  tenantsOf,
  unsentOf,
} from "./cancel-search.ts";

/** Counts what a cancellation would end. `complete` is false if the request's time ran out first. */
export async function countCancellable(
  call: DispatchContext,
  selector: Selector,
  range: IdRange,
): Promise<{ matched: number; complete: boolean }> {
  // A webhook can be reached both by itself and through a sibling.
  const ids = new Set<string>();

  async function addEvents(refs: EventRef[]): Promise<void> {
    const events = await readSelected(call, selector, refs);
    for (const { cancellable } of await together(events.map((event) => matchEvent(call, event, range))))
      for (const { id } of cancellable) ids.add(id);
    checkTime(call);
  }

  /** The index alone tells of a webhook that is outstanding. Any other has siblings, or may have. */
  async function addTenant(tenant: Tenant): Promise<void> {
    for await (const page of chunksOf(unsentOf(call, selector, tenant, range), PAGE_SIZE)) {
      for (const { id, outstanding } of page) if (outstanding) ids.add(id);
      const others = await together(
        page.filter((row) => !row.outstanding).map(({ id }) => readWebhook(call.table, tenant.id, id)),
      );
      await addEvents(others.filter((webhook) => webhook !== undefined));
    }
  }

  try {
    let cursor: string | undefined;
    if (!namesEvents(selector))
      for (const { id } of await firstAttemptsOf(call, selector, range)) ids.add(id);
    do {
      if (namesEvents(selector)) {
        const named = await namedEvents(call, selector, cursor);
        await addEvents(named.events);
        cursor = named.cursor;
      } else {
        const { tenants, after } = await tenantsOf(call, selector, cursor);
        await together(tenants.map(addTenant));
        checkTime(call);
        cursor = after;
      }
    } while (cursor !== undefined);
    return { matched: ids.size, complete: true };
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return { matched: ids.size, complete: false };
  }
}
