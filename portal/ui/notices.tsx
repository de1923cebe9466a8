import type { ComponentChildren, VNode } from "preact";
import type { Refusal } from "../api.ts";
import { type Resource, refreshAll } from "../hooks.ts";
import { t } from "../preferences.ts";
import { Button } from "./buttons.tsx";
import { Icon, type IconName } from "./icon.tsx";
import { NotFound } from "./layout.tsx";

type PlainTone = "good" | "warn" | "bad" | "neutral";
/** The last two are for failures that are settled, and have no icon of their own. */
export type Tone = PlainTone | "mended" | "dropped";

interface NoticeProps {
  tone: Tone;
  icon?: IconName;
  title?: ComponentChildren;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Notice({
  tone,
  icon = tone === "mended" || tone === "dropped" ? "neutral" : tone,
  title,
  action,
  children,
}: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={icon} />
      <div class="notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {action && <div class="row">{action}</div>}
    </div>
  );
}

/** In the portal's own words: the API's are for its programmers, and name neither this platform nor its pages. */
export function describe({ status, body }: Refusal): string {
  if (status === 0) return t.common.offline;
  if (status === 412) return t.common.changed;
  const known = body && t.refusals[Number(body.code.slice("OWB".length))];
  return known ?? (status >= 400 && status < 500 ? t.common.refused : t.common.fault);
}

export function Problem({
  error,
  action,
  note,
}: {
  error?: Refusal;
  action?: VNode;
  note?: string;
}): VNode | null {
  if (!error) return null;
  return (
    <div role="alert" class="problem">
      <Notice tone="bad" action={action}>
        {describe(error)} {note}
      </Notice>
    </div>
  );
}

export function Skeleton(): VNode {
  return (
    <div class="skeleton" role="status" aria-label={t.common.loading}>
      <i />
      <i />
      <i />
    </div>
  );
}

interface LoadedProps<T> {
  resource: Resource<T>;
  /** A 404 means that there is no such page. */
  page?: boolean;
  children(data: T): ComponentChildren;
}

/** The loading and error states of anything that is fetched. */
export function Loaded<T>({ resource: { data, error }, page, children }: LoadedProps<T>): VNode {
  if (page && error?.status === 404) return <NotFound />;
  const retry = <Button onClick={refreshAll}>{t.common.retry}</Button>;
  return (
    <>
      <Problem error={error} action={retry} note={data === undefined ? undefined : t.common.stale} />
      {data !== undefined && children(data)}
      {data === undefined && !error && <Skeleton />}
    </>
  );
}
