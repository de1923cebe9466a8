import type { VNode } from "preact";
import { familyOfAttempt } from "../destination.ts";
import { t } from "../preferences.ts";
import { textFor, textOf } from "../rewording.ts";
import { webhookHref } from "../router.ts";
import { session } from "../session.ts";
import type { Text } from "../text/en.ts";
import { Notice } from "../ui/notices.tsx";
import { LOOKS, lastFailureOf, stateOf, waitOf } from "../ui/status.tsx";
import { invitesSending, resolverOf, type Story, sequelOf } from "./story.ts";

function wordsOf({ endpoint, attempts: [attempt] }: Story): Text {
  return endpoint || !attempt ? textFor(endpoint) : textOf(familyOfAttempt(attempt));
}

function outlookOfDeadLetter(story: Story): string {
  const { webhook, attempts, replays } = story;
  if (attempts[0]?.trigger === "ping") return t.webhook.pingFailed;
  const sequel = sequelOf(story);
  if (sequel === "delivered") return t.webhook.sequels.delivered;
  const replayable = invitesSending(story) && webhook.failure_reason !== "event_expired";
  const step = session.readOnly ? t.common.passOn : t.webhook.replayIt;
  const cancelled = replays.at(-1)?.failure_reason === "cancelled";
  const reason =
    wordsOf(story).webhook.reasons[cancelled ? "cancelled" : (webhook.failure_reason ?? "exhausted")];
  return `${reason} ${sequel ? t.webhook.sequels[sequel] : replayable ? step : ""}`;
}

function outlookOf(story: Story): string | undefined {
  if (story.webhook.status === "sent") return wordsOf(story).webhook.delivered;
  if (story.webhook.status === "failed") return outlookOfDeadLetter(story);
  const wait = waitOf(story.webhook, story.endpoint);
  return wait && wordsOf(story).flow.waits[wait][1];
}

/** Why a webhook is as it is, and what comes next. */
export function Verdict(story: Story): VNode {
  const { webhook, endpoint } = story;
  const resolver = resolverOf(story);
  const state = resolver ? "recovered" : stateOf(webhook, endpoint);
  const settled = ["sent", "recovered", "cancelled"].includes(state);
  const [what, fix] = (!settled && lastFailureOf(webhook, wordsOf(story))) || [];
  const outlook = outlookOf(story);
  return (
    <Notice {...LOOKS[state]} title={what}>
      {fix && <p>{fix}</p>}
      {outlook && <p>{outlook}</p>}
      {webhook.waiting_for && <a href={webhookHref(webhook.waiting_for)}>{t.webhook.seeAhead}</a>}
      {resolver && <a href={webhookHref(resolver)}>{t.webhook.gotThrough}</a>}
    </Notice>
  );
}
