import type { VNode } from "preact";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Notice } from "../ui/notices.tsx";
import { LOOKS, lastFailureOf, stateOf, waitOf } from "../ui/status.tsx";
import { type Story, sequelOf } from "./story.ts";

function outlookOfDeadLetter(story: Story): string {
  const { webhook, attempts, endpoint } = story;
  if (attempts[0]?.trigger === "ping") return t.webhook.pingFailed;
  const sequel = sequelOf(story);
  const replayable = endpoint && webhook.failure_reason !== "event_expired";
  const step = session.readOnly ? t.common.passOn : t.webhook.replayIt;
  const reason = t.webhook.reasons[webhook.failure_reason ?? "exhausted"];
  return `${reason} ${sequel ? t.webhook.sequels[sequel] : replayable ? step : ""}`;
}

function outlookOf(story: Story): string | undefined {
  if (story.webhook.status === "sent") return t.webhook.delivered;
  if (story.webhook.status === "failed") return outlookOfDeadLetter(story);
  const wait = waitOf(story.webhook, story.endpoint);
  return wait && t.flow.waits[wait][1];
}

/** Why a webhook is as it is, and what comes next. */
export function Verdict(story: Story): VNode {
  const { webhook, endpoint } = story;
  const state = stateOf(webhook, endpoint);
  const [what, fix] = (state !== "sent" && lastFailureOf(webhook)) || [];
  const outlook = outlookOf(story);
  const mended = sequelOf(story) === "delivered";
  return (
    <Notice {...LOOKS[state]} {...(mended && { tone: "neutral" })} title={what}>
      {fix && !mended && <p>{fix}</p>}
      {outlook && <p>{outlook}</p>}
    </Notice>
  );
}
