import type { VNode } from "preact";
import { requestText } from "../api.ts";
import { useAction } from "../hooks.ts";
import { words } from "../on-demand/words.ts";
import { useKeptPlace } from "../place.ts";
import { t } from "../preferences.ts";
import { currentPage, go, here, withQuery } from "../router.ts";
import { Button } from "../ui/buttons.tsx";
import { Empty, PageHead } from "../ui/layout.tsx";
import { Loaded, Notice, Problem } from "../ui/notices.tsx";
import { Deprecated } from "./schema-tree.tsx";
import { SearchBox } from "./search-box.tsx";
import { Some } from "./some.tsx";
import { LIST_HREF, TypePage } from "./type-page.tsx";
import { type EventType, searchTypes, takerOf, useTypes } from "./types.ts";

const STEP = 100;

async function download(patterns?: string): Promise<void> {
  const text = await requestText("GET", withQuery("/v1/event-types.openapi.json", { event_types: patterns }));
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "webhooks.openapi.json" }).click();
  // Safari reads it only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Types({ types }: { types: EventType[] }): VNode {
  // Both are in the address, so that the way back from a type leads to its row.
  const { search = "", shown } = currentPage().query;
  const found = searchTypes(types, search);
  return (
    <div class="card">
      <div class="card-body">
        <SearchBox
          typed={search}
          found={found.length}
          of={types.length}
          onChange={(search) => go(here({ search, shown: null }), "replaceState")}
        />
      </div>
      <Some
        key={search}
        items={found}
        step={STEP}
        start={Math.max(STEP, Number(shown))}
        kind="types"
        onMore={(count) => go(here({ shown: String(count) }), "replaceState")}
      >
        {({ event_type, description, deprecated }) => (
          <li key={event_type} class="linked">
            <div class="row">
              <a class="covering" href={withQuery(LIST_HREF, { type: event_type })}>
                {event_type}
              </a>
              {deprecated && <Deprecated />}
            </div>
            <p class="muted clamped">{description}</p>
          </li>
        )}
      </Some>
    </div>
  );
}

function ListPage(): VNode {
  const types = useTypes();
  const action = useAction();
  const { catalogue } = words();
  // A pattern in the search limits the download too, which is the way out if all of it is too large.
  const pattern = /^[\w:/.-]*\*[\w:/.*-]*$/.exec(currentPage().query.search?.trim() ?? "")?.[0];
  const only = pattern && types.data?.some(takerOf([pattern])) ? pattern : undefined;
  useKeptPlace(!!types.data);
  return (
    <>
      <PageHead title={t.form.event_types} intro={catalogue.intro}>
        {!!types.data?.length && (
          <Button icon="download" busy={action.busy} onClick={() => action.run(() => download(only))}>
            {only ? catalogue.downloadThese : catalogue.download}
          </Button>
        )}
      </PageHead>
      {action.error?.status === 413 ? (
        <div role="alert">
          <Notice tone="bad">{catalogue.tooLarge}</Notice>
        </div>
      ) : (
        <Problem error={action.error} />
      )}
      <Loaded resource={types}>
        {(all) =>
          all.length > 0 ? (
            <Types types={all} />
          ) : (
            <div class="card">
              <Empty icon="search" title={catalogue.empty} help={catalogue.emptyHelp} />
            </div>
          )
        }
      </Loaded>
    </>
  );
}

/** A type is named in the query, since it may hold what a path cannot. */
export function Catalogue(): VNode {
  const { type } = currentPage().query;
  return type ? <TypePage key={type} name={type} /> : <ListPage />;
}
