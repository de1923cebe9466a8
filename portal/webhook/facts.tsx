import type { VNode } from "preact";
import { addressOf } from "../destination.ts";
import { t } from "../preferences.ts";
import { endpointHref, webhookHref } from "../router.ts";
import { Fact, Identifier } from "../ui/fact.tsx";
import { Card } from "../ui/layout.tsx";
import { Badge, nameOf, stateOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import type { Story } from "./story.ts";

const linkTo = (key: string): VNode => (
  <a href={webhookHref(key)}>
    <code>{key}</code>
  </a>
);

export function Facts({ webhook, endpoint, replays, references, orderingKey }: Story): VNode {
  return (
    <Card title={t.webhook.details}>
      <dl class="card-body facts">
        <Identifier name={t.log.eventId} value={webhook.event_id} />
        <Identifier name={t.webhook.key} value={webhook.webhook_key} />
        <Fact name={t.webhook.references}>
          {references.length > 0 && <code class="lines">{references.join("\n")}</code>}
        </Fact>
        <Identifier name={t.webhook.orderingKey} value={orderingKey} />
        <Fact name={t.webhook.waitingFor}>{webhook.waiting_for && linkTo(webhook.waiting_for)}</Fact>
        <Fact name={t.webhook.endpoint}>
          {endpoint ? (
            <a class="clamped" href={endpointHref(endpoint.subscription_key)}>
              {addressOf(endpoint) || nameOf(endpoint)}
            </a>
          ) : (
            t.webhook.deleted
          )}
        </Fact>
        <Fact name={t.webhook.created}>
          <Time at={webhook.created_at} />
          <small class="muted">{webhook.created_at.replace("T", " ")} UTC</small>
        </Fact>
        <Fact name={t.log.deliveredAt}>{webhook.delivered_at && <Time at={webhook.delivered_at} />}</Fact>
        <Fact name={t.webhook.replayOf}>{webhook.replay_of && linkTo(webhook.replay_of)}</Fact>
        {replays.map((replay) => (
          <Fact key={replay.webhook_key} name={t.webhook.replayedAs}>
            {linkTo(replay.webhook_key)}
            <Badge of={stateOf(replay, endpoint)} />
          </Fact>
        ))}
      </dl>
    </Card>
  );
}
