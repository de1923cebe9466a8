import { useLayoutEffect } from "preact/hooks";
import { session } from "./session.ts";
import { tabStore } from "./storage.ts";

// Where the reader was in a list when they opened a row or reloaded. The browser cannot restore that by
// itself, because the rows arrive after it has given up.

interface Place {
  list: string;
  scrollY: number;
  /** New rows move the others down, so the opened one is found by its address. */
  row?: { href: string; top: number };
}

const places = tabStore<Place>("place");

history.scrollRestoration = "manual";

addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  const link = (target as Element).closest("a");
  if (!link || ctrlKey || metaKey || shiftKey || link.hash === places.get(session.id)?.list) return;
  const row = { href: link.hash, top: link.getBoundingClientRect().top };
  places.set(session.id, link.matches(".covering") ? { list: location.hash, scrollY, row } : undefined);
});

addEventListener("pagehide", () => {
  // Any other fragment is a new link, with its token.
  if (location.hash.startsWith("#/") && !listBehind())
    places.set(session.id, { list: location.hash, scrollY });
});

/** The address of the list from which this page was opened, with its filters and its page. */
export function listBehind(): string | undefined {
  const place = places.get(session.id);
  return place?.row?.href === location.hash ? place.list : undefined;
}

export function useKeptPlace(rowsAreShown: boolean): void {
  useLayoutEffect(() => {
    const place = places.get(session.id);
    if (!rowsAreShown || place?.list !== location.hash) return;
    places.set(session.id, undefined);
    const { row } = place;
    const link = [...document.links].find((one) => one.hash === row?.href && one.matches(".covering"));
    scrollTo(0, row && link ? scrollY + link.getBoundingClientRect().top - row.top : place.scrollY);
    link?.focus({ preventScroll: true });
  }, [rowsAreShown]);
}
