import type { ComponentChildren, VNode } from "preact";

/** One row of a `<dl class="facts">`, unless it is empty. */
export function Fact({ name, children }: { name: string; children: ComponentChildren }): VNode | null {
  if (!children) return null;
  return (
    <div>
      <dt class="muted">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
