import type { VNode } from "preact";
import { type Answer, type Endpoint, listEndpoints, request } from "../../api.ts";
import { formatNumber } from "../../format.ts";
import { SLOW_MS, useAction, useResource } from "../../hooks.ts";
import { Activity } from "../../log/activity.tsx";
import { type Stats, useStats } from "../../log/stats.ts";
import { Overview } from "../../outstanding/overview.tsx";
import { endpointHref } from "../../router.ts";
import { session } from "../../session.ts";
import { Button } from "../../ui/buttons.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Empty, PageHead } from "../../ui/layout.tsx";
import { Loaded, Problem } from "../../ui/notices.tsx";
import { healthOf, isBroken, nameOf, whereOf } from "../../ui/status.tsx";
import { type Tenant, tenantPath } from "../api.ts";
import { platformHref } from "../links.ts";
import { HEALTH_COLUMNS } from "../parts/endpoint-columns.tsx";
import { PauseButton } from "../parts/pause.tsx";
import { type Column, Table } from "../parts/table.tsx";

function columnsWith(stats: Stats | undefined): Column<Endpoint>[] {
  const outstanding = (part: "waiting" | "failed") => (endpoint: Endpoint) =>
    stats &&
    formatNumber(
      stats.outstanding_by_subscription.find((one) => one.subscription_key === endpoint.subscription_key)?.[
        part
      ] ?? 0,
    );
  return [
    [
      "Endpoint",
      (endpoint) => (
        <>
          <a class="covering" href={endpointHref(endpoint.subscription_key)}>
            {nameOf(endpoint)}
          </a>
          <code class="muted clamped">{whereOf(endpoint)}</code>
        </>
      ),
    ],
    ...HEALTH_COLUMNS,
    ["Waiting", outstanding("waiting")],
    ["Failed", outstanding("failed")],
  ];
}

/** In this tab, where no pop-up blocker can stop it. The link has no more rights than this one. */
async function openPortal(tenantKey: string): Promise<void> {
  const { url } = await request<Answer<"PortalLink">>("POST", tenantPath(tenantKey, "/portal-links"), {});
  location.assign(url);
}

const brokenFirst = (one: Endpoint, other: Endpoint): number =>
  Number(isBroken(healthOf(other))) - Number(isBroken(healthOf(one)));

export function TenantOverview({ tenant }: { tenant: Tenant }): VNode {
  const { tenant_key, name } = tenant;
  const endpoints = useResource("endpoints", listEndpoints, SLOW_MS);
  const stats = useStats();
  const opening = useAction();
  return (
    <>
      <PageHead title={name || tenant_key}>
        {!session.readOnly && (
          <>
            <PauseButton tenant={tenant} />
            <a class="button" href={platformHref("/cancel", { tenant: tenant_key })}>
              <Icon name="stop" />
              Cancel webhooks…
            </a>
          </>
        )}
        <Button icon="globe" busy={opening.busy} onClick={() => opening.run(() => openPortal(tenant_key))}>
          Open its portal
        </Button>
      </PageHead>
      <Problem error={opening.error} />
      <Loaded resource={endpoints}>
        {(list) =>
          list.length === 0 ? (
            <div class="card">
              <Empty icon="mark" title="No endpoints" help="Its events match nothing. Events lists them." />
            </div>
          ) : (
            <>
              <Overview stats={stats} endpoints={list} />
              <div class="card">
                <Table
                  label="Endpoints"
                  rows={list.toSorted(brokenFirst)}
                  columns={columnsWith(stats.data)}
                  keyOf={(endpoint) => endpoint.subscription_key}
                />
              </div>
              <Activity stats={stats} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
