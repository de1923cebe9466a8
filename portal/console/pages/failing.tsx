import type { VNode } from "preact";
import { type Answer, ENDPOINTS, get } from "../../api.ts";
import { formatNumber } from "../../format.ts";
import { gapForRows, SLOW_MS, useResource } from "../../hooks.ts";
import { currentPage } from "../../router.ts";
import { tenantHref } from "../../session.ts";
import { Empty, PageHead } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/notices.tsx";
import { nameOf } from "../../ui/status.tsx";
import { PAGE_SIZE } from "../api.ts";
import { HEALTH_COLUMNS } from "../parts/endpoint-columns.tsx";
import { type Column, Pages, Table } from "../parts/table.tsx";

type Failing = Answer<"SubscriptionList">;

/** The API stops counting here. */
const MAX_COUNTED = 1000;

const COLUMNS: Column<Failing["data"][number]>[] = [
  [
    "Tenant and endpoint",
    (endpoint) => (
      <>
        <a class="covering" href={tenantHref(endpoint.tenant_key)}>
          {endpoint.tenant_key}
        </a>
        <small class="muted">{nameOf(endpoint)}</small>
      </>
    ),
  ],
  ...HEALTH_COLUMNS,
  ["Waiting", ({ waiting = 0 }) => formatNumber(waiting) + (waiting >= MAX_COUNTED ? "+" : "")],
];

/** One request, which reads only what it shows, however many tenants there are. */
export function FailingPage(): VNode {
  const { cursor } = currentPage().query;
  const failing = useResource(
    cursor ?? "",
    () => get<Failing>(ENDPOINTS, { failing: "true", page_size: PAGE_SIZE, cursor }),
    ({ data }) =>
      gapForRows(
        data.reduce((sum, { waiting = 0 }) => sum + waiting, 0),
        SLOW_MS,
      ),
  );
  return (
    <>
      <PageHead title="Failing endpoints" intro="Of every tenant, worst first." />
      <Loaded resource={failing}>
        {({ data, pagination }) => (
          <div class="card">
            {data.length > 0 && (
              <Table
                label="Failing endpoints"
                rows={data}
                columns={COLUMNS}
                keyOf={(endpoint) => endpoint.subscription_key}
              />
            )}
            {/* Good news is given only while it is fresh, and of the whole list. */}
            {data.length === 0 && !failing.error && !cursor && !pagination?.next_cursor ? (
              <Empty
                icon="good"
                title="No endpoint is failing"
                help="A tenant can still have dead letters from earlier. Its page counts them."
              />
            ) : (
              data.length === 0 && <p class="card-body">None on this page.</p>
            )}
            <Pages next={pagination?.next_cursor} />
          </div>
        )}
      </Loaded>
    </>
  );
}
