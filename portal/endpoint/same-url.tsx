import type { VNode } from "preact";
import { type Endpoint, listEndpoints } from "../api.ts";
import { SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { endpointHref } from "../router.ts";
import { session } from "../session.ts";
import { nameOf } from "../ui/status.tsx";

const placeOf = ({ origin, pathname, search }: URL): string => origin + pathname.replace(/\/$/, "") + search;

/** Warns if an endpoint other than `own` has `url`. That is allowed, and is right for different event types. */
export function SameUrl({ url, own }: { url?: URL; own?: Endpoint }): VNode | null {
  const endpoints = useResource("endpoints", listEndpoints, 2 * SLOW_MS).data;
  const twin = endpoints?.find(
    (other) =>
      other.subscription_key !== own?.subscription_key &&
      url &&
      other.url &&
      placeOf(new URL(other.url)) === placeOf(url),
  );
  // A read-only link sees URLs masked, so different ones can look alike.
  if (!twin || !session.isOwner) return null;
  return (
    <small class="toned warn">
      {t.endpoint.sameUrl} <a href={endpointHref(twin.subscription_key)}>{nameOf(twin)}</a>.{" "}
      {t.endpoint.sameUrlHelp}
    </small>
  );
}
