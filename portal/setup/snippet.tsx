import type { VNode } from "preact";
import { CopyButton } from "../ui/buttons.tsx";
import { Code } from "../ui/layout.tsx";

/** Text to paste somewhere else. */
export function Snippet({ title, help, text }: { title: string; help: string; text: string }): VNode {
  return (
    <div class="to-paste">
      <div class="row">
        <strong class="grow">{title}</strong>
        <CopyButton of={title} text={() => text} />
      </div>
      <small class="muted">{help}</small>
      <Code label={title}>{text}</Code>
    </div>
  );
}
