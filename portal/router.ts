import { redraw } from "./redraw.ts";

export type Query = Record<string, string | null | undefined>;

/** Pages live in the fragment, `#/endpoints/<key>?status=failed`, so the server has one route. */
export function currentPage(): { path: string; query: Record<string, string> } {
  const [, path = "", search] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path: path.replace(/\/$/, "") || "/", query: Object.fromEntries(new URLSearchParams(search)) };
}

/** Leaves out what is empty. */
export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value) as string[][]);
  return search.size > 0 ? `${path}?${search}` : path;
}

/** The address of this page, with some of its query changed. */
export function here(changes: Query): string {
  const { path, query } = currentPage();
  return withQuery(`#${path}`, { ...query, ...changes });
}

export const endpointHref = (key: string): string => `#/endpoints/${key}`;
export const webhookHref = (key: string): string => `#/webhooks/${key}`;

export function go(href: string, how: "pushState" | "replaceState" = "pushState"): void {
  if (href !== location.hash) history[how](null, "", href);
  redraw();
}

/** Goes where slow work leads, unless the reader has moved to another page meanwhile. */
export async function goOnceDone(href: Promise<string>, how?: "replaceState"): Promise<void> {
  const { path } = currentPage();
  const destination = await href;
  if (currentPage().path === path) go(destination, how);
}
