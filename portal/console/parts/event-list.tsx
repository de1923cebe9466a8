import type { VNode } from "preact";
import { type Answer, findEvents } from "../../api.ts";
import type { Resource } from "../../hooks.ts";
import { orRefused, readingsOf } from "../../log/search.ts";
import { tenantHref, visitedTenant } from "../../session.ts";
import { Empty } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/notices.tsx";
import { Badge, stateOf } from "../../ui/status.tsx";
import { Time } from "../../ui/time.tsx";
import { type FoundEvent, PAGE_SIZE } from "../api.ts";
import { eventHash } from "../links.ts";
import type { Search } from "./search-box.tsx";
import { type Column, Pages, Table } from "./table.tsx";

type Events = Answer<"EventList">;

const keyOf = ({ tenant_key, event_id }: FoundEvent): string => `${tenant_key} ${event_id}`;

/** Four times an id or a reference, for what is pasted around one. More would not fit a request's address. */
const MAX_PASTED = 512;

/** By reference, and within a tenant by id too, since an id means something only there. */
export async function searchEvents({ text, cursor }: Search): Promise<Events> {
  for (const reading of readingsOf(text.slice(0, MAX_PASTED))) {
    const [byId, byReference] = await Promise.all([
      visitedTenant && !cursor ? orRefused(findEvents({ event_id: reading })) : undefined,
      orRefused(findEvents({ reference: reading, cursor, page_size: PAGE_SIZE })),
    ]);
    const found = [...(byId?.data ?? []), ...(byReference?.data ?? [])];
    const next_cursor = byReference?.pagination.next_cursor ?? null;
    const data = [...new Map(found.map((event) => [keyOf(event), event])).values()];
    if (data.length > 0 || next_cursor) return { data, pagination: { next_cursor } };
  }
  return { data: [], pagination: { next_cursor: null } };
}

/** How each endpoint's latest webhook stands. */
function outcomeOf({ webhooks }: FoundEvent): VNode {
  const latest = new Map(webhooks.map((webhook) => [webhook.subscription_key, stateOf(webhook)]));
  const states = [...latest.values()];
  return (
    <div class="row">
      {states.length === 0 && "Matched no endpoint"}
      {[...new Set(states)].map((state) => (
        <span key={state} class="whole">
          <Badge of={state} />
          {states.length > 1 && ` ×${states.filter((other) => other === state).length}`}
        </span>
      ))}
    </div>
  );
}

const TENANT: Column<FoundEvent> = ["Tenant", (event) => event.tenant_key];

const COLUMNS: Column<FoundEvent>[] = [
  [
    "Event",
    (event) => (
      <>
        <a class="covering" href={tenantHref(event.tenant_key, eventHash(event.event_id))}>
          {event.event_type}
        </a>
        {event.erased_at && <span class="chip">Erased</span>}
        <small class="muted">{event.event_id}</small>
      </>
    ),
  ],
  ...(visitedTenant ? [] : [TENANT]),
  ["Published", (event) => <Time at={event.created_at} />],
  [
    "References",
    ({ references }) => references.length > 0 && <code class="lines">{references.join("\n")}</code>,
  ],
  ["Outcome", outcomeOf],
];

interface ListProps {
  events: Resource<Events>;
  none: { title: string; help: string };
}

export function EventList({ events, none }: ListProps): VNode {
  return (
    <Loaded resource={events}>
      {({ data, pagination: { next_cursor } }) => (
        <div class="card">
          {data.length > 0 && <Table label="Events" rows={data} columns={COLUMNS} keyOf={keyOf} />}
          {data.length === 0 && !next_cursor && <Empty icon="search" {...none} />}
          {data.length === 0 && next_cursor && <p class="card-body">None on this page. There may be more.</p>}
          <Pages next={next_cursor} />
        </div>
      )}
    </Loaded>
  );
}
