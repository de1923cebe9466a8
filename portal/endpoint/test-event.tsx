import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import {
  type Attempt,
  type Endpoint,
  endpointPath,
  get,
  listAttempts,
  listWebhooks,
  request,
  type Webhook,
} from "../api.ts";
import { addressOf } from "../destination.ts";
import { formatDuration } from "../format.ts";
import { LIVE_MS, SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { webhookHref } from "../router.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice } from "../ui/notices.tsx";
import { ResponseDetails } from "../ui/response.tsx";
import { LOOKS, lastFailureOf, stateOf } from "../ui/status.tsx";
import { isOpen } from "../webhook/story.ts";

export interface TestOutcome {
  /** As it was at the time. */
  endpoint: Endpoint;
  webhook: Webhook;
  attempt?: Attempt;
}

async function outcomeOf(endpoint: Endpoint, webhook: Webhook): Promise<TestOutcome> {
  return { endpoint, webhook, attempt: (await listAttempts(webhook)).at(-1) };
}

/** A ping, or the catalogue's example of `event_type`. */
export async function sendTest(endpoint: Endpoint, event_type?: string): Promise<TestOutcome> {
  const body = event_type ? { event_type } : undefined;
  return outcomeOf(endpoint, await request<Webhook>("POST", `${endpointPath(endpoint)}/test`, body));
}

export const goesAlike = (one: Endpoint, other: Endpoint): boolean =>
  addressOf(one) === addressOf(other) && one.role_arn === other.role_arn;

/** The test that the API made when this address was saved, if it made one. */
export async function latestTest(endpoint: Endpoint): Promise<TestOutcome | undefined> {
  const { subscription_key } = endpoint;
  const [webhook] = (
    await listWebhooks({ subscription_key, event_type: "ping", page_size: "1", include_totals: "false" })
  ).data;
  const outcome = webhook && (await outcomeOf(endpoint, webhook));
  return outcome?.attempt?.url === addressOf(endpoint) ? outcome : undefined;
}

/** One that waits for a poll has its result only later. */
function useLatest(first: TestOutcome): TestOutcome {
  const key = first.webhook.webhook_key;
  const latest = useResource(
    isOpen(first.webhook) ? key : undefined,
    async () => outcomeOf(first.endpoint, await get(`/v1/webhooks/${key}`)),
    ({ webhook }) => (isOpen(webhook) ? LIVE_MS : 10 * SLOW_MS),
  );
  return latest.data ?? first;
}

export function TestResult({ onClose, ...first }: TestOutcome & { onClose(): void }): VNode {
  const { endpoint, webhook, attempt } = useLatest(first);
  // The button that saves a URL is far below.
  useLayoutEffect(() => void scrollTo(0, 0), []);
  const words = textFor(endpoint);
  const { testPassed, testFailed, testQueued, answeredIn } = words.endpoint;
  const failure = lastFailureOf(webhook, words);
  const passed = webhook.status === "sent" && attempt;
  const title = passed ? testPassed : failure ? testFailed : testQueued;
  return (
    <Notice
      {...LOOKS[stateOf(webhook)]}
      title={title}
      action={<Button kind="quiet" icon="close" label={t.common.close} onClick={onClose} />}
    >
      <p>
        {passed
          ? answeredIn(passed.response_status ?? 200, formatDuration(passed.duration_ms))
          : failure?.join(". ")}{" "}
        <a href={webhookHref(webhook.webhook_key)}>{t.endpoint.details}</a>
      </p>
      {attempt && <ResponseDetails attempt={attempt} />}
    </Notice>
  );
}
