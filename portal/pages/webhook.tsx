import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { LIVE_MS, SLOW_MS, useAction, useResource } from "../hooks.ts";
import { OnDemand } from "../on-demand/on-demand.tsx";
import { listBehind } from "../place.ts";
import { t } from "../preferences.ts";
import { endpointHref } from "../router.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { PageHead } from "../ui/layout.tsx";
import { Loaded, Problem } from "../ui/notices.tsx";
import { Badge, nameOf, stateOf } from "../ui/status.tsx";
import { Attempts, RetriesToCome } from "../webhook/attempts.tsx";
import { Facts } from "../webhook/facts.tsx";
import { NoPayload, PayloadCard } from "../webhook/payload.tsx";
import { SendAgain } from "../webhook/send-again.tsx";
import { invitesSending, loadStory, type Story } from "../webhook/story.ts";
import { Verdict } from "../webhook/verdict.tsx";

const ALL_DELIVERIES = "#/deliveries";

function wayBack({ endpoint }: Story): [href: string, name: string] {
  const list = listBehind() ?? (endpoint ? endpointHref(endpoint.subscription_key) : ALL_DELIVERIES);
  if (list.startsWith(ALL_DELIVERIES)) return [list, t.log.title];
  return endpoint ? [list, nameOf(endpoint)] : [ALL_DELIVERIES, t.log.title];
}

function WebhookView(story: Story): VNode {
  const { webhook, endpoint, payload, attempts } = story;
  const action = useAction();
  const [copying, setCopying] = useState(false);
  const canSend = !session.readOnly && invitesSending(story);
  return (
    <>
      <PageHead
        title={webhook.event_type}
        badge={<Badge of={stateOf(webhook, endpoint)} />}
        intro={webhook.is_example && t.webhook.isExample}
        back={wayBack(story)}
      >
        {endpoint?.type === "http" && payload && (
          <Button icon="terminal" onClick={() => setCopying(true)}>
            {t.webhook.curl}
          </Button>
        )}
        {canSend && <SendAgain webhook={webhook} endpoint={endpoint} action={action} />}
      </PageHead>
      <Problem error={action.error} />
      <div role="status">
        <Verdict {...story} />
      </div>
      <div class="columns">
        <div class="stack roomy">
          <Attempts attempts={attempts} endpoint={endpoint} />
          <RetriesToCome webhook={webhook} endpoint={endpoint} />
        </div>
        <div class="stack roomy">
          {payload ? <PayloadCard {...payload} /> : <NoPayload webhook={webhook} />}
          <Facts {...story} />
        </div>
      </div>
      {copying && endpoint && payload && (
        <OnDemand>
          {({ CurlDialog }) => (
            <CurlDialog
              webhook={webhook}
              endpoint={endpoint}
              payload={payload.text}
              onClose={() => setCopying(false)}
            />
          )}
        </OnDemand>
      )}
    </>
  );
}

export function WebhookPage({ id }: { id: string }): VNode {
  const resource = useResource(
    id,
    () => loadStory(id),
    ({ webhook }) => (webhook.status === "sent" || webhook.resolved_by ? 10 * SLOW_MS : LIVE_MS),
  );
  return (
    <Loaded page resource={resource}>
      {(story) => <WebhookView {...story} />}
    </Loaded>
  );
}
