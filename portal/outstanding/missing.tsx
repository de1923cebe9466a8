import type { ComponentChildren, VNode } from "preact";
import type { Endpoint } from "../api.ts";
import { countOf, formatNumber } from "../format.ts";
import type { Stats } from "../log/stats.ts";
import { t } from "../preferences.ts";
import { currentPage, endpointHref } from "../router.ts";
import { session } from "../session.ts";
import { Notice } from "../ui/notices.tsx";
import { holdsWebhooks, nameOf } from "../ui/status.tsx";

/** What is outstanding for one endpoint, which is absent if it is newer than the page's list. */
export type Share = Stats["outstanding_by_subscription"][number] & { endpoint?: Endpoint };

/** Those with most failures first. */
export function sharesOf({ outstanding_by_subscription }: Stats, endpoints: Endpoint[]): Share[] {
  return outstanding_by_subscription
    .filter(({ waiting, failed }) => waiting + failed > 0)
    .map((share) => ({
      ...share,
      endpoint: endpoints.find(({ subscription_key }) => subscription_key === share.subscription_key),
    }))
    .sort((one, other) => other.failed - one.failed || other.waiting - one.waiting);
}

const MAX_NAMED = 5;

/** What keeps these from going out by themselves, if anything does. */
function obstacleOf(shares: Share[]): "paused" | "disabled" | "down" | undefined {
  const endpoints = shares.flatMap(({ endpoint }) => endpoint ?? []);
  if (endpoints.some(({ paused }) => paused)) return "paused";
  if (endpoints.some(({ status }) => status === "DISABLED")) return "disabled";
  return endpoints.some(holdsWebhooks) ? "down" : undefined;
}

const listHref = (key?: string): string => `${key ? endpointHref(key) : "#/deliveries"}?status=outstanding`;

interface MissingProps {
  shares: Share[];
  subscriptionKey?: string;
  /** A recover has begun for each endpoint that has failures. */
  recovering: boolean;
  action: ComponentChildren;
}

/** How many events are outstanding, why, and where they are listed. */
export function Missing({ shares, subscriptionKey, recovering, action }: MissingProps): VNode {
  const words = t.outstanding;
  const total = (part: "failed" | "waiting"): number => shares.reduce((sum, share) => sum + share[part], 0);
  const obstacleTo = (part: "failed" | "waiting") => obstacleOf(shares.filter((share) => share[part] > 0));
  const [failed, waiting] = [total("failed"), total("waiting")];
  const [stopsReplays, stopsWaiting] = [obstacleTo("failed"), obstacleTo("waiting")];
  const awaitsPoll = shares.some((share) => share.waiting > 0 && share.endpoint?.type === "poll");
  const { path, query } = currentPage();
  const listed = query.status === "outstanding" && listHref(subscriptionKey).startsWith(`#${path}?`);
  return (
    <Notice
      tone={failed > 0 ? "bad" : stopsWaiting ? "warn" : "neutral"}
      icon={failed > 0 ? "bad" : "clock"}
      title={words.some(countOf(failed + waiting))}
      action={
        (action || !listed) && (
          <>
            {!listed && (
              <a class="button" href={listHref(subscriptionKey)}>
                {words.which}
              </a>
            )}
            {action}
          </>
        )
      }
    >
      {failed > 0 && (
        <p>
          {words[recovering ? "recovering" : "failed"](countOf(failed))}{" "}
          {session.readOnly && !recovering ? words.passOn : stopsReplays && words.replaysWait[stopsReplays]}
        </p>
      )}
      {waiting > 0 && (
        <p>
          {words.waiting(countOf(waiting))} {words.outlook[stopsWaiting ?? (awaitsPoll ? "polled" : "free")]}
        </p>
      )}
      {!subscriptionKey && (
        <ul class="figures">
          {shares.slice(0, MAX_NAMED).map(
            ({ endpoint, subscription_key, ...share }) =>
              endpoint && (
                <li key={subscription_key}>
                  <a href={listHref(subscription_key)}>
                    {nameOf(endpoint)} ({formatNumber(share.failed + share.waiting)})
                  </a>
                </li>
              ),
          )}
          {shares.length > MAX_NAMED && <li>{t.endpoints.more(shares.length - MAX_NAMED)}</li>}
        </ul>
      )}
    </Notice>
  );
}
