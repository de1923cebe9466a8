import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { OnDemand } from "../on-demand/on-demand.tsx";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";

/** `reknock listen` makes an endpoint and reads its secret, which only an owner's link may do. */
export function ListenButton({ eventType }: { eventType?: string }): VNode | null {
  const [open, setOpen] = useState(false);
  if (!session.isOwner) return null;
  return (
    <>
      <Button icon="terminal" onClick={() => setOpen(true)}>
        {t.destinations.listen}
      </Button>
      {open && (
        <OnDemand>
          {({ ListenDialog }) => <ListenDialog eventType={eventType} onClose={() => setOpen(false)} />}
        </OnDemand>
      )}
    </>
  );
}
