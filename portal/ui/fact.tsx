import type { ComponentChildren, VNode } from "preact";
import { CopyButton } from "./buttons.tsx";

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

/** A fact that can be copied. */
export function Identifier({ name, value }: { name: string; value?: string | null }): VNode | null {
  if (!value) return null;
  return (
    <Fact name={name}>
      <code>{value}</code>
      <CopyButton of={name} text={() => value} />
    </Fact>
  );
}
