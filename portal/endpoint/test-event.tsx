import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import {
  type Attempt,
  type Endpoint,
  endpointPath,
  listAttempts,
  listWebhooks,
  request,
  type Webhook,
} from "../api.ts";
import { formatDuration } from "../format.ts";
import { t } from "../preferences.ts";
import { webhookHref } from "../router.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice } from "../ui/notices.tsx";
import { ResponseDetails } from "../ui/response.tsx";
import { LOOKS, lastFailureOf, stateOf } from "../ui/status.tsx";

export interface TestOutcome {
  /** The endpoint's, at the time. */
  url: string;
  webhook: Webhook;
  attempt?: Attempt;
}

async function outcomeOf({ url }: Endpoint, webhook: Webhook): Promise<TestOutcome> {
  return { url, webhook, attempt: (await listAttempts(webhook)).at(-1) };
}

export async function sendTest(endpoint: Endpoint): Promise<TestOutcome> {
  return outcomeOf(endpoint, await request<Webhook>("POST", `${endpointPath(endpoint)}/test`));
}

/** The test that the API made when this URL was saved, if it made one. */
export async function latestTest(endpoint: Endpoint): Promise<TestOutcome | undefined> {
  const { subscription_key } = endpoint;
  const [webhook] = (await listWebhooks({ subscription_key, event_type: "ping", page_size: "1" })).data;
  const outcome = webhook && (await outcomeOf(endpoint, webhook));
  return outcome?.attempt?.url === endpoint.url ? outcome : undefined;
}

export function TestResult({ webhook, attempt, onClose }: TestOutcome & { onClose(): void }): VNode {
  // The button that saves a URL is far below.
  useLayoutEffect(() => void scrollTo(0, 0), []);
  const failure = lastFailureOf(webhook);
  const status = webhook.status === "sent" && attempt?.response_status;
  const title = status ? t.endpoint.testPassed : failure ? t.endpoint.testFailed : t.endpoint.testQueued;
  return (
    <Notice
      {...LOOKS[stateOf(webhook)]}
      title={title}
      action={<Button kind="quiet" icon="close" label={t.common.close} onClick={onClose} />}
    >
      <p>
        {status ? t.endpoint.answeredIn(status, formatDuration(attempt.duration_ms)) : failure?.join(". ")}{" "}
        <a href={webhookHref(webhook.webhook_key)}>{t.endpoint.details}</a>
      </p>
      {attempt && <ResponseDetails attempt={attempt} />}
    </Notice>
  );
}
