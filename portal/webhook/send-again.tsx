import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, readFormat, request, type Webhook } from "../api.ts";
import type { Action } from "../hooks.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { goOnceDone, webhookHref } from "../router.ts";
import { session } from "../session.ts";
import type { Text } from "../text/en.ts";
import { Button } from "../ui/buttons.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { invitesSending, isOpen, loadStory, type Story, sequelOf } from "./story.ts";

type Risk = keyof Text["webhook"]["risks"];

function riskOf(story: Story): Risk | undefined {
  const { webhook, endpoint } = story;
  if (webhook.status === "sent") return "delivered";
  if (!isOpen(webhook)) return sequelOf(story);
  return webhook.number_of_attempts >= (endpoint?.retry_gaps_seconds.length ?? 0) ? "lastAttempt" : undefined;
}

/** Resends an open webhook or replays a final one, and asks first if that could do harm. */
export function SendAgain({
  webhook,
  endpoint,
  action,
}: {
  webhook: Webhook;
  endpoint?: Endpoint;
  action: Action;
}): VNode {
  const [risk, setRisk] = useState<Risk | undefined>(undefined);
  const [testable, setTestable] = useState(false);
  const path = `/v1/webhooks/${webhook.webhook_key}`;
  const resend = (): Promise<unknown> => request("PUT", `${path}/resend`);
  const replay = (): Promise<void> =>
    goOnceDone(
      request<Webhook>("POST", `${path}/replay`).then(({ webhook_key }) => webhookHref(webhook_key)),
    );
  async function send(): Promise<unknown> {
    // A retry or a colleague may have changed things since the page last loaded.
    const story = await loadStory(webhook.webhook_key);
    if (isOpen(story.webhook) !== isOpen(webhook) || !invitesSending(story)) return;
    if (riskOf(story) === "lastAttempt" && story.endpoint)
      setTestable(session.isOwner && (await readFormat(story.endpoint.format)).pings);
    if (riskOf(story)) return setRisk(riskOf(story));
    return isOpen(webhook) ? resend() : replay();
  }
  const { risks, testFirst } = textFor(endpoint).webhook;
  const last = risk === "lastAttempt";
  return (
    <>
      <Button
        kind="primary"
        icon={isOpen(webhook) ? "send" : "again"}
        busy={action.busy}
        onClick={() => action.run(send)}
      >
        {isOpen(webhook) ? t.webhook.resend : t.webhook.replay}
      </Button>
      {risk && (
        <Confirm
          title={last ? t.webhook.lastAttemptTitle : t.webhook.replayTitle}
          help={`${risks[risk]} ${last && testable ? testFirst : ""}`}
          verb={last ? t.webhook.resend : t.webhook.replay}
          work={last ? resend : replay}
          onClose={() => setRisk(undefined)}
        />
      )}
    </>
  );
}
