import type { VNode } from "preact";
import { words } from "../on-demand/words.ts";
import { session } from "../session.ts";
import { Notice } from "../ui/notices.tsx";
import { Time } from "../ui/time.tsx";

/** Goes with any command that has the link's token in it. */
export function LinkTokenWarning(): VNode {
  const { setup } = words();
  return (
    <Notice tone="warn" title={setup.holdsToken}>
      <p>
        {setup.keepPrivate} {setup.endsWithLink}
        {session.expiresAt && (
          <>
            : <Time at={session.expiresAt} detail="minute" />
          </>
        )}
        .
      </p>
    </Notice>
  );
}
