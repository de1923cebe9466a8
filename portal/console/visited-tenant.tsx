import type { VNode } from "preact";
import { get, UUID, type Webhook } from "../api.ts";
import { TenantPage } from "../app.tsx";
import { SLOW_MS, useAction, useResource } from "../hooks.ts";
import { currentPage, goOnceDone } from "../router.ts";
import { visitedTenant } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Empty, Tabs } from "../ui/layout.tsx";
import { Loaded, Problem } from "../ui/notices.tsx";
import { readTenant, type Tenant } from "./api.ts";
import { eventHash, platformHref } from "./links.ts";
import { EventPage } from "./pages/event.tsx";
import { EventsPage } from "./pages/events.tsx";
import { TenantOverview } from "./pages/tenant.tsx";
import { PausedBadge } from "./parts/pause.tsx";

const TABS = [
  ["#/", "Overview"],
  ["#/events", "Events"],
  ["#/deliveries", "Deliveries"],
];

function tabOf(path: string): string {
  if (/^\/events?$/.test(path)) return "#/events";
  return /^\/(deliveries|webhooks)/.test(path) ? "#/deliveries" : "#/";
}

function pageOf(tenant: Tenant): VNode {
  const { path, query } = currentPage();
  if (path === "/") return <TenantOverview tenant={tenant} />;
  if (path === "/events") return <EventsPage />;
  if (path === "/event" && query.id) return <EventPage key={query.id} id={query.id} />;
  return <TenantPage />;
}

/** Says whose pages these are. A webhook's page is the portal's, so the way from there to its event is here. */
function Bar({ tenant }: { tenant: Tenant }): VNode {
  const { path } = currentPage();
  const action = useAction();
  const [, webhookKey = ""] = /^\/webhooks\/(.*)/.exec(path) ?? [];
  const toEvent = (): Promise<void> =>
    goOnceDone(get<Webhook>(`/v1/webhooks/${webhookKey}`).then(({ event_id }) => eventHash(event_id)));
  return (
    <>
      <div class="tenant-bar">
        <div class="row">
          <strong>{tenant.tenant_key}</strong>
          <PausedBadge tenant={tenant} />
        </div>
        <Tabs label="Tenant" tabs={TABS} current={tabOf(path)} />
        {UUID.test(webhookKey) && (
          <Button busy={action.busy} onClick={() => action.run(toEvent)}>
            See its event
          </Button>
        )}
      </div>
      <Problem error={action.error} />
    </>
  );
}

/** The console's own pages about one tenant, and behind them the portal's. */
export function VisitedTenant(): VNode {
  const resource = useResource("tenant", () => readTenant(visitedTenant), SLOW_MS);
  if ([400, 404].includes(resource.error?.status ?? 0))
    return (
      <Empty page icon="search" title="No such tenant" help="It may have been deleted. Letter case matters.">
        <a class="button" href={platformHref("/tenants")}>
          Find a tenant
        </a>
      </Empty>
    );
  return (
    <Loaded resource={resource}>
      {(tenant) => (
        <>
          <Bar tenant={tenant} />
          {pageOf(tenant)}
        </>
      )}
    </Loaded>
  );
}
