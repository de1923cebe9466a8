import type { VNode } from "preact";
import { goOnceDone } from "../../router.ts";
import { Button } from "../../ui/buttons.tsx";
import { Confirm, Dialog } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notices.tsx";
import { counted } from "../words.ts";
import { type Counted, cancel } from "./selector.ts";
import { cancellationHref, noteStarted } from "./started.ts";
import { Summary } from "./summary.tsx";

async function start(dryRun: Counted): Promise<string> {
  const key = await cancel(dryRun);
  noteStarted(key, dryRun.selector);
  return cancellationHref(key);
}

/** Shows a dry run's count, and cancels with the very selector that was counted. */
export function ConfirmCancel({ dryRun, onClose }: { dryRun: Counted; onClose(): void }): VNode {
  const { matched, complete, selector } = dryRun;
  if (matched === 0 && complete)
    return (
      <Dialog title="Nothing to cancel" onClose={onClose}>
        <p class="muted">
          No webhook that matches all of this is open or outstanding. In an ID or a reference, letter case
          matters.
        </p>
        <Summary selector={selector} />
        <div class="row end">
          <Button onClick={onClose}>Go back</Button>
        </div>
      </Dialog>
    );
  const verb = `Cancel ${complete ? "" : "at least "}${counted(matched, "webhook")}`;
  return (
    <Confirm
      danger
      title={`${verb}?`}
      help="They end as cancelled, and only a replay sends one again. Any that is delivered meanwhile is too late to stop."
      verb={verb}
      work={() => goOnceDone(start(dryRun))}
      onClose={onClose}
    >
      {!complete && <Notice tone="warn">There was no time to count them all. All are cancelled.</Notice>}
      <Summary selector={selector} />
    </Confirm>
  );
}
