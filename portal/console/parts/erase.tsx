import type { VNode } from "preact";
import { request } from "../../api.ts";
import { Confirm } from "../../ui/dialog.tsx";
import { Fact } from "../../ui/fact.tsx";
import { eventPath, type FoundEvent } from "../api.ts";

export function EraseDialog({ event, onClose }: { event: FoundEvent; onClose(): void }): VNode {
  const { tenant_key, event_id } = event;
  return (
    <Confirm
      danger
      title="Erase this event's data?"
      help={`This cannot be undone, and ${event_id} can never be sent to ${tenant_key} again.`}
      verb="Erase"
      work={() => request("DELETE", eventPath(tenant_key, event_id, "/data"))}
      onClose={onClose}
    >
      <dl class="facts">
        <Fact name="What goes">
          The payload, the references, the ordering key, and the text of endpoints' responses. Webhooks that
          are still to be delivered are cancelled.
        </Fact>
        <Fact name="What stays">
          The event's ID, type and times, a digest for recognising a repeat, and its webhooks and attempts,
          with where they went.
        </Fact>
        <Fact name="Out of reach">
          What endpoints have received, backups, the ingest dead-letter queue, and an archive with payloads.
        </Fact>
      </dl>
    </Confirm>
  );
}
