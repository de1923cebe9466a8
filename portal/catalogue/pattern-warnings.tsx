import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Endpoint, updateEndpoint } from "../api.ts";
import { dismissWarnings, keepWarnings, warningsOf } from "../endpoint/warnings.ts";
import { useAction } from "../hooks.ts";
import { words } from "../on-demand/words.ts";
import { t } from "../preferences.ts";
import { redraw } from "../redraw.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice, Problem } from "../ui/notices.tsx";

/** Saved patterns that match nothing in the catalogue, each with the nearest that does. */
export function PatternWarnings({ endpoint }: { endpoint: Endpoint }): VNode {
  const action = useAction();
  const box = useRef<HTMLDivElement>(null);
  const warnings = warningsOf(endpoint);
  const { catalogue } = words();
  // The button that saved them may be far below, and the one that mends the last goes with it.
  useLayoutEffect(() => box.current?.focus(), [warnings.length]);
  useLayoutEffect(() => () => document.querySelector("h1")?.focus({ preventScroll: true }), []);
  function replace(pattern: string, suggestion: string): void {
    const event_types = [...new Set(endpoint.event_types.map((one) => (one === pattern ? suggestion : one)))];
    action.run(async () => keepWarnings(await updateEndpoint(endpoint, { event_types })));
  }
  function close(): void {
    dismissWarnings(endpoint);
    redraw();
  }
  return (
    <div ref={box} class="stack" role="alert" tabIndex={-1}>
      <Notice
        tone="warn"
        title={catalogue.savedBut}
        action={<Button kind="quiet" icon="close" label={t.common.close} onClick={close} />}
      >
        {warnings.map(({ pattern, suggestion }) => (
          <div key={pattern} class="row suggestion">
            <span>{catalogue.matchesNothing(pattern)}</span>
            {suggestion && session.isOwner && (
              <Button busy={action.busy} onClick={() => replace(pattern, suggestion)}>
                {catalogue.useInstead(suggestion)}
              </Button>
            )}
          </div>
        ))}
      </Notice>
      <Problem error={action.error} />
    </div>
  );
}
