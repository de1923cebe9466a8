import type { VNode } from "preact";
import { type Answer, get } from "../../api.ts";
import { useResource } from "../../hooks.ts";
import { orRefused, readingsOf } from "../../log/search.ts";
import { tenantHref } from "../../session.ts";
import { Empty, PageHead } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/notices.tsx";
import { Time } from "../../ui/time.tsx";
import { PAGE_SIZE, type Tenant } from "../api.ts";
import { PausedBadge } from "../parts/pause.tsx";
import { currentSearch, type Search, SearchBox } from "../parts/search-box.tsx";
import { type Column, Pages, Table } from "../parts/table.tsx";

type Tenants = Answer<"TenantList">;

const COLUMNS: Column<Tenant>[] = [
  [
    "Key",
    ({ tenant_key }) => (
      <a class="covering" href={tenantHref(tenant_key)}>
        {tenant_key}
      </a>
    ),
  ],
  ["Name", ({ name }) => name],
  ["Deliveries", (tenant) => (tenant.paused ? <PausedBadge tenant={tenant} /> : "On")],
  ["Created", ({ created_at }) => <Time at={created_at} detail="date" />],
];

/** Text that no key can start with, such as a name, finds nothing. */
async function searchTenants({ text, cursor }: Search): Promise<Tenants> {
  for (const prefix of readingsOf(text)) {
    const found = await orRefused(get<Tenants>("/v1/tenants", { prefix, cursor, page_size: PAGE_SIZE }));
    if (found) return found;
  }
  return { data: [], pagination: { next_cursor: null } };
}

export function TenantsPage(): VNode {
  const search = currentSearch();
  const tenants = useResource(search.key, () => searchTenants(search));
  return (
    <>
      <PageHead title="Tenants" />
      <SearchBox label="Key starts with" />
      <Loaded resource={tenants}>
        {({ data, pagination }) => (
          <div class="card">
            {data.length > 0 ? (
              <Table label="Tenants" rows={data} columns={COLUMNS} keyOf={(tenant) => tenant.tenant_key} />
            ) : search.text ? (
              <Empty
                icon="search"
                title="No tenant's key starts so"
                help="Letter case does not matter. Names are not searched."
              />
            ) : (
              <Empty icon="mark" title="No tenants" help="Each appears here once it has been created." />
            )}
            <Pages next={pagination.next_cursor} />
          </div>
        )}
      </Loaded>
    </>
  );
}
