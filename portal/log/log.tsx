import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Endpoint } from "../api.ts";
import { LIVE_MS, useResource } from "../hooks.ts";
import { useKeptPlace } from "../place.ts";
import { t } from "../preferences.ts";
import { currentPage, here } from "../router.ts";
import { Card, Empty } from "../ui/layout.tsx";
import { Loaded } from "../ui/notices.tsx";
import { FilterForm } from "./filter-form.tsx";
import { filtersOf, NO_FILTERS } from "./filters.ts";
import { currentPosition, FIRST_PAGE, Pager } from "./pager.tsx";
import { loadRows, type Rows } from "./rows.ts";
import { LogTable } from "./table.tsx";

interface LogProps {
  /** Those that its webhooks may belong to. */
  endpoints: Endpoint[];
  /** Limits it to one endpoint's. */
  subscriptionKey?: string;
}

export function Log({ endpoints, subscriptionKey }: LogProps): VNode {
  const filters = filtersOf(currentPage().query);
  const filtered = Object.values(filters).some(Boolean);
  const outstanding = filters.status === "outstanding";
  const position = currentPosition();
  const { page } = position;
  const rows = useResource(
    JSON.stringify([filters, position]),
    (before?: Rows) => loadRows(filters, position, subscriptionKey, before),
    LIVE_MS,
  );
  useKeptPlace(!!rows.data);
  const knownTypes = useRef(new Set<string>()).current;
  for (const { event_type } of rows.data?.webhooks ?? []) knownTypes.add(event_type);

  // The link that turned the page is gone, and with it the focus.
  const results = useRef<HTMLDivElement>(null);
  const shownPage = useRef(page);
  useLayoutEffect(() => {
    if (shownPage.current !== page && document.activeElement === document.body) results.current?.focus();
    shownPage.current = page;
  }, [page]);

  // The link that asks which are outstanding is at the top of the page, and may be a screen away.
  useLayoutEffect(() => {
    const card = results.current?.parentElement;
    if (!outstanding || !rows.data || card?.contains(document.activeElement)) return;
    results.current?.focus({ preventScroll: true });
    if (subscriptionKey) card?.scrollIntoView();
  }, [outstanding && !!rows.data]);

  function nothing(idFound?: boolean): VNode {
    const asked = Object.values(filters).filter(Boolean).length + (page > 1 ? 1 : 0);
    if (asked === 0) return <Empty icon="send" title={t.log.empty} help={t.log.emptyHelp} />;
    if (asked === 1 && outstanding)
      return <Empty icon="good" title={t.outstanding.emptyList} help={t.outstanding.emptyListHelp} />;
    return <Empty icon="search" title={t.log.noMatch} help={idFound ? t.log.elsewhere : t.log.noMatchHelp} />;
  }
  return (
    <Card
      title={outstanding ? t.outstanding.list : t.log.heading}
      aside={
        <div class="row">
          {filtered && <a href={here({ ...NO_FILTERS, ...FIRST_PAGE })}>{t.log.clear}</a>}
          {!rows.error && <small class="live muted good">{t.log.live}</small>}
        </div>
      }
    >
      <FilterForm filters={filters} knownTypes={[...knownTypes].sort()} />
      <div ref={results} tabIndex={-1}>
        <Loaded resource={rows}>
          {(data) => (
            <>
              {data.webhooks.length > 0 ? (
                <LogTable webhooks={data.webhooks} endpoints={endpoints} named={!subscriptionKey} />
              ) : (
                nothing(data.idFound)
              )}
              {(data.webhooks.length > 0 || page > 1 || data.nextCursor) && <Pager {...data} />}
            </>
          )}
        </Loaded>
      </div>
    </Card>
  );
}
