import type { VNode } from "preact";
import { useResource } from "../../hooks.ts";
import { PageHead } from "../../ui/layout.tsx";
import { EventList, searchEvents } from "../parts/event-list.tsx";
import { currentSearch, SearchBox } from "../parts/search-box.tsx";

const NONE = {
  title: "No event has that reference",
  help: "Write it in full, in any letter case. An event's ID is searched for on its tenant's page, under Events.",
};

export function ReferencesPage(): VNode {
  const search = currentSearch();
  const events = useResource(search.text ? search.key : undefined, () => searchEvents(search));
  return (
    <>
      <PageHead
        title="References"
        intro="Every tenant's events that were published with a reference, such as a payment's ID. Newest first."
      />
      <SearchBox label="Reference" />
      {search.text && <EventList events={events} none={NONE} />}
    </>
  );
}
