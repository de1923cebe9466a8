import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { currentPage, go, withQuery } from "../../router.ts";
import { Button } from "../../ui/buttons.tsx";
import { bind, Field, VERBATIM } from "../../ui/field.tsx";

export interface Search {
  text: string;
  cursor?: string;
  /** Changes with the address, and when the same search is asked for again. */
  key: string;
}

let searches = 0;

export function currentSearch(): Search {
  const { q = "", cursor } = currentPage().query;
  return { text: q.trim(), cursor, key: `${searches} ${location.hash}` };
}

/** Puts what is typed into the address, as `q`. */
export function SearchBox({ label }: { label: string }): VNode {
  const { text } = currentSearch();
  const [typed, setTyped] = useState(text);
  useLayoutEffect(() => setTyped(text), [text]);
  function submit(event: Event): void {
    event.preventDefault();
    searches++;
    go(withQuery(`#${currentPage().path}`, { q: typed.trim() }));
  }
  return (
    <form class="search-box" onSubmit={submit}>
      <Field label={label}>
        <input type="search" {...VERBATIM} {...bind(typed, setTyped)} />
      </Field>
      <Button submit kind="primary" icon="search">
        Search
      </Button>
    </form>
  );
}
