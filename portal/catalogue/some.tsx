import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatNumber } from "../format.ts";
import { words } from "../on-demand/words.ts";
import { Button } from "../ui/buttons.tsx";

interface SomeProps<Item> {
  items: Item[];
  step: number;
  /** How many to begin with, if more than one step. */
  start?: number;
  kind?: string;
  onMore?(shown: number): void;
  /** An `<li>`. */
  children(item: Item, index: number): VNode;
}

/** A list that may have thousands of items, drawn a step at a time. */
export function Some<Item>({ items, step, start, kind, onMore, children }: SomeProps<Item>): VNode {
  const [first] = useState(start || step);
  const [shown, setShown] = useState(first);
  const list = useRef<HTMLUListElement>(null);
  // The keyboard goes on from the first new item, and not from the button below the last.
  useLayoutEffect(() => {
    const item = shown > first && (list.current?.children[shown - step] as HTMLElement);
    if (!item) return;
    item.tabIndex = -1;
    item.focus();
  }, [shown]);
  function more(): void {
    setShown(shown + step);
    onMore?.(shown + step);
  }
  return (
    <>
      <ul ref={list} class={kind}>
        {items.slice(0, shown).map(children)}
      </ul>
      {items.length > shown && (
        <div class="more">
          <Button onClick={more}>{words().catalogue.more(formatNumber(items.length - shown))}</Button>
        </div>
      )}
    </>
  );
}
