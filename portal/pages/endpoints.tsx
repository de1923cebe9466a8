import type { VNode } from "preact";
import { type Endpoint, listEndpoints } from "../api.ts";
import { expiryOf } from "../endpoint/expiry.tsx";
import { ListenButton } from "../endpoint/listen-button.tsx";
import { hasUnsaved, savingOf } from "../form/editor.ts";
import { LIVE_MS, useResource } from "../hooks.ts";
import { Activity } from "../log/activity.tsx";
import { useStats } from "../log/stats.ts";
import { Overview } from "../outstanding/overview.tsx";
import { useKeptPlace } from "../place.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { endpointHref } from "../router.ts";
import { session } from "../session.ts";
import { Icon } from "../ui/icon.tsx";
import { Empty, PageHead } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/notices.tsx";
import { Badge, healthOf, LOOKS, lastFailureOf, nameOf, paceOf, whereOf } from "../ui/status.tsx";

const SHOWN_TYPES = 3;
const URGENT_FIRST = [
  "ERROR",
  "DOWN",
  "FAILING",
  "PENDING",
  "REFUSED",
  "CATCHING_UP",
  "PACED",
  "ACTIVE",
  "DISABLED",
];

function EndpointRow({ endpoint }: { endpoint: Endpoint }): VNode {
  const health = healthOf(endpoint);
  const failure = health !== "DISABLED" && lastFailureOf(endpoint);
  const expiry = expiryOf(endpoint);
  const types = endpoint.event_types;
  return (
    <li class="endpoint linked">
      <div class="endpoint-name">
        <a class="covering" href={endpointHref(endpoint.subscription_key)}>
          {nameOf(endpoint)}
        </a>
        <code class="muted clamped">{whereOf(endpoint)}</code>
      </div>
      <div class="row chips">
        {types.slice(0, SHOWN_TYPES).map((type) => (
          <span key={type} class="chip">
            {type === "*" ? t.endpoints.allEvents : type}
          </span>
        ))}
        {types.length > SHOWN_TYPES && (
          <small class="muted">{t.endpoints.more(types.length - SHOWN_TYPES)}</small>
        )}
      </div>
      <Badge of={health} />
      <Icon name="next" />
      {health !== "ACTIVE" && (
        <p class={`advice ${LOOKS[health].tone}`}>
          {failure && `${failure[0]}.`} {textFor(endpoint).flow.advice[health]} {paceOf(endpoint)}
        </p>
      )}
      {expiry && <p class={`advice ${expiry.tone}`}>{expiry.words}.</p>}
    </li>
  );
}

export function EndpointsPage(): VNode {
  const endpoints = useResource("endpoints", listEndpoints, 2 * LIVE_MS);
  const stats = useStats();
  useKeptPlace(!!endpoints.data);
  const urgency = (endpoint: Endpoint): number => URGENT_FIRST.indexOf(healthOf(endpoint));
  const add = session.isOwner && (
    <a class="button primary" href="#/endpoints/new">
      <Icon name="plus" />
      {t.endpoints.add}
    </a>
  );
  return (
    <>
      <PageHead title={t.endpoints.title} intro={t.endpoints.intro}>
        <ListenButton />
        {!!endpoints.data?.length && add}
      </PageHead>
      {hasUnsaved() && (
        <Notice
          tone="neutral"
          action={
            <a class="button" href="#/endpoints/new">
              {t.endpoints.resume}
            </a>
          }
        >
          {savingOf().busy ? t.endpoints.adding : t.endpoints.unfinished}
        </Notice>
      )}
      <Loaded resource={endpoints}>
        {(list) =>
          list.length === 0 ? (
            <div class="card">
              <Empty
                icon="mark"
                title={t.endpoints.empty}
                help={session.isOwner ? t.endpoints.emptyHelp : t.endpoints.emptyReadOnly}
              >
                {add}
              </Empty>
            </div>
          ) : (
            <>
              <Overview stats={stats} endpoints={list} />
              <ul class="card">
                {list
                  .toSorted((one, other) => urgency(one) - urgency(other))
                  .map((endpoint) => (
                    <EndpointRow key={endpoint.subscription_key} endpoint={endpoint} />
                  ))}
              </ul>
              <Activity stats={stats} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
