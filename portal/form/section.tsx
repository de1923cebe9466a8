import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

interface SectionProps {
  title: string;
  /** Something in it is set, typed or at fault. */
  inUse: boolean;
  children: ComponentChildren;
}

/** Fields that most endpoints leave alone. It opens once it is in use, and only its reader closes it. */
export function Section({ title, inUse, children }: SectionProps): VNode {
  const [used, setUsed] = useState(inUse);
  if (inUse && !used) setUsed(true);
  return (
    <details open={used}>
      <summary>{title}</summary>
      <div class="stack roomy">{children}</div>
    </details>
  );
}
