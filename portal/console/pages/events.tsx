import type { VNode } from "preact";
import { findEvents } from "../../api.ts";
import { useResource } from "../../hooks.ts";
import { PageHead } from "../../ui/layout.tsx";
import { PAGE_SIZE } from "../api.ts";
import { EventList, searchEvents } from "../parts/event-list.tsx";
import { currentSearch, SearchBox } from "../parts/search-box.tsx";

const NONE_FOUND = {
  title: "No event has that ID or reference",
  help: "Write it in full. In an ID, letter case matters.",
};

const NONE_UNMATCHED = {
  title: "No unmatched events",
  help: "An event is listed here if no endpoint took its type, or it passed no endpoint's filter.",
};

/** One tenant's. With nothing to search for, it lists those that no delivery log shows. */
export function EventsPage(): VNode {
  const search = currentSearch();
  const events = useResource(search.key, () =>
    search.text
      ? searchEvents(search)
      : findEvents({ unmatched: "true", cursor: search.cursor, page_size: PAGE_SIZE }),
  );
  return (
    <>
      <PageHead title="Events" />
      <SearchBox label="Event ID or reference" />
      {!search.text && <h2>Events that matched no endpoint</h2>}
      <EventList events={events} none={search.text ? NONE_FOUND : NONE_UNMATCHED} />
    </>
  );
}
