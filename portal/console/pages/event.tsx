import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { childrenOf } from "../../../functions/requests/raw-json.ts";
import { type Endpoint, listAttempts, listEndpoints, requestText, type Webhook } from "../../api.ts";
import { SLOW_MS, useResource } from "../../hooks.ts";
import { t } from "../../preferences.ts";
import { webhookHref } from "../../router.ts";
import { session, visitedTenant } from "../../session.ts";
import { Button } from "../../ui/buttons.tsx";
import { Fact } from "../../ui/fact.tsx";
import { Icon } from "../../ui/icon.tsx";
import { Card, PageHead } from "../../ui/layout.tsx";
import { Loaded, Notice } from "../../ui/notices.tsx";
import { Badge, nameOf, stateOf, waitOf } from "../../ui/status.tsx";
import { Time } from "../../ui/time.tsx";
import { Attempts } from "../../webhook/attempts.tsx";
import { PayloadCard } from "../../webhook/payload.tsx";
import { isOpen } from "../../webhook/story.ts";
import { eventPath, type FoundEvent } from "../api.ts";
import { platformHref } from "../links.ts";
import { EraseDialog } from "../parts/erase.tsx";
import { counted } from "../words.ts";

interface Whole {
  event: FoundEvent;
  /** The publisher's own text, since parsing would round large numbers. */
  data: string;
  endpoints: Endpoint[];
}

async function load(id: string): Promise<Whole> {
  const [answer, endpoints] = await Promise.all([
    requestText("GET", eventPath(visitedTenant, id)),
    listEndpoints(),
  ]);
  const data = [...childrenOf(answer)].find(({ name }) => name === "event_data")?.text ?? "null";
  return { event: JSON.parse(answer), data, endpoints };
}

interface DeliveryProps {
  webhook: Webhook;
  endpoint?: Endpoint;
  erased: boolean;
}

function Delivery({ webhook, endpoint, erased }: DeliveryProps): VNode {
  const attempts = useResource(`${webhook.attempts_made} ${erased}`, () => listAttempts(webhook));
  const wait = waitOf(webhook, endpoint);
  return (
    <div class="stack delivery">
      <div class="row">
        <h2>
          <a href={webhookHref(webhook.webhook_key)}>{endpoint ? nameOf(endpoint) : t.webhook.deleted}</a>
        </h2>
        <Badge of={stateOf(webhook, endpoint)} />
        {webhook.replay_of && <span class="chip">{t.webhook.triggers.replay}</span>}
        <small class="muted">
          <Time at={webhook.created_at} />
          {wait && ` · ${t.flow.waits[wait][0]}`}
        </small>
      </div>
      {/* Without the endpoint, each attempt names its URL. */}
      <Loaded resource={attempts}>{(list) => <Attempts attempts={list} />}</Loaded>
    </div>
  );
}

/** Each takes a request, for its attempts. */
const WEBHOOKS_AT_ONCE = 10;

function Deliveries({ event, endpoints }: Whole): VNode {
  const [shown, setShown] = useState(WEBHOOKS_AT_ONCE);
  const hidden = event.webhooks.length - shown;
  return (
    <div class="stack roomy">
      {event.webhooks.length === 0 && (
        <Notice tone="warn" title="It matched no endpoint">
          <p>When it was published, no endpoint took its type, or it passed no endpoint's filter.</p>
        </Notice>
      )}
      {event.webhooks.slice(0, shown).map((webhook) => (
        <Delivery
          key={webhook.webhook_key}
          webhook={webhook}
          endpoint={endpoints.find(({ subscription_key }) => subscription_key === webhook.subscription_key)}
          erased={!!event.erased_at}
        />
      ))}
      {hidden > 0 && (
        <Button onClick={() => setShown(shown + WEBHOOKS_AT_ONCE)}>
          Show more ({counted(hidden, "webhook")} left)
        </Button>
      )}
    </div>
  );
}

function EventView(whole: Whole): VNode {
  const { event, data } = whole;
  const { event_id, tenant_key, references, erased_at } = event;
  const [erasing, setErasing] = useState(false);
  const cancellable = event.webhooks.some((webhook) => isOpen(webhook) || webhook.outstanding);
  return (
    <>
      <PageHead title={event.event_type} intro={<code>{event_id}</code>}>
        {!session.readOnly && cancellable && (
          <a class="button" href={platformHref("/cancel", { tenant: tenant_key, event_id })}>
            <Icon name="stop" />
            Cancel its webhooks…
          </a>
        )}
        {!session.readOnly && !erased_at && (
          <Button kind="danger" onClick={() => setErasing(true)}>
            Erase its data…
          </Button>
        )}
      </PageHead>
      <div class="announcements" role="status">
        {erased_at && (
          <Notice tone="dropped" title="Its data has been erased">
            <Time at={erased_at} />
          </Notice>
        )}
      </div>
      <div class="columns">
        <Deliveries {...whole} />
        <div class="stack roomy">
          <Card title={t.webhook.details}>
            <dl class="card-body facts">
              <Fact name="Published">
                <Time at={event.created_at} />
              </Fact>
              <Fact name={t.webhook.references}>
                {references.length > 0 && <code class="lines">{references.join("\n")}</code>}
              </Fact>
              <Fact name="Ordering key">{event.ordering_key && <code>{event.ordering_key}</code>}</Fact>
              <Fact name={t.webhook.payload}>{!erased_at && event.payload_expired && "No longer kept"}</Fact>
            </dl>
          </Card>
          {!erased_at && !event.payload_expired && <PayloadCard text={data} isJson />}
        </div>
      </div>
      {erasing && <EraseDialog event={event} onClose={() => setErasing(false)} />}
    </>
  );
}

export function EventPage({ id }: { id: string }): VNode {
  const resource = useResource(
    id,
    () => load(id),
    ({ event }) => (event.webhooks.some(isOpen) ? SLOW_MS / 3 : 10 * SLOW_MS),
  );
  return (
    <Loaded page resource={resource}>
      {(whole) => <EventView {...whole} />}
    </Loaded>
  );
}
