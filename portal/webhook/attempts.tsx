import type { VNode } from "preact";
import type { Attempt, Endpoint, Webhook } from "../api.ts";
import { addressOf, familyOfAttempt } from "../destination.ts";
import { formatDue, formatDuration, parseTime } from "../format.ts";
import { t } from "../preferences.ts";
import { textFor, textOf } from "../rewording.ts";
import { explain } from "../text/explain.ts";
import { Icon } from "../ui/icon.tsx";
import { Card } from "../ui/layout.tsx";
import { ResponseDetails } from "../ui/response.tsx";
import { stateOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

/** `currentUrl` is the endpoint's. An attempt names its own only if that is another. */
function AttemptItem({ attempt, currentUrl }: { attempt: Attempt; currentUrl?: string }): VNode {
  const { error, error_code, response_status } = attempt;
  const { failures } = textOf(familyOfAttempt(attempt));
  const detail = error && !response_status && failures.detail(error);
  const tone = error ? "bad" : "good";
  return (
    <li>
      <span class={`toned ${tone}`}>
        <Icon name={tone} />
      </span>
      <div class="attempt">
        <div class="row">
          <strong class="grow">
            {error ? explain(failures, error_code, error)[0] : failures.answered(response_status ?? 200)}
          </strong>
          <small class="muted">{formatDuration(attempt.duration_ms)}</small>
        </div>
        <small class="muted">
          {t.webhook.attempt(attempt.number)} · {t.webhook.triggers[attempt.trigger]} ·{" "}
          <Time at={attempt.started_at} />
        </small>
        {attempt.url && attempt.url !== currentUrl && (
          <small class="muted clamped">
            {t.webhook.sentTo} <code>{attempt.url}</code>
          </small>
        )}
        {["probe", "catch_up"].includes(attempt.trigger) && (
          <small class="muted">{t.flow.extraAttempt}</small>
        )}
        {detail && <samp>{detail}</samp>}
        <ResponseDetails attempt={attempt} />
      </div>
    </li>
  );
}

export function Attempts({ attempts, endpoint }: { attempts: Attempt[]; endpoint?: Endpoint }): VNode {
  return (
    <Card title={t.log.attempts}>
      {attempts.length === 0 ? (
        <p class="card-body muted">{t.webhook.noAttempts}</p>
      ) : (
        <ol class="card-body timeline" reversed>
          {attempts.toReversed().map((attempt) => (
            <AttemptItem
              key={attempt.number}
              attempt={attempt}
              currentUrl={endpoint && addressOf(endpoint)}
            />
          ))}
        </ol>
      )}
    </Card>
  );
}

/** Only the first time is fixed. Each later gap counts from the end of the attempt before it. */
export function RetriesToCome({
  webhook,
  endpoint,
}: {
  webhook: Webhook;
  endpoint?: Endpoint;
}): VNode | null {
  if (!webhook.next_attempt_at || !endpoint || stateOf(webhook, endpoint) === "held") return null;
  let due = parseTime(webhook.next_attempt_at);
  const times = [0, ...endpoint.retry_gaps_seconds.slice(webhook.number_of_attempts)].map((gapSeconds) => {
    due += gapSeconds * 1000;
    return due;
  });
  return (
    <Card title={t.webhook.toCome}>
      <div class="card-body stack">
        <ol class="to-come">
          {times.map((at, index) => (
            <li key={index}>
              <span>{t.webhook.attempt(webhook.attempts_made + index + 1)}</span>
              <span class="grow">
                {index > 0 && `${t.webhook.about} `}
                <Time at={at} detail={index > 0 ? "minute" : "second"} />
              </span>
              <small class="muted wide-only">{formatDue(at)}</small>
            </li>
          ))}
        </ol>
        <small class="muted">
          {times.length > 1 ? t.webhook.toComeHelp : t.webhook.lastToCome}{" "}
          {endpoint.catch_up && textFor(endpoint).flow.maybeSooner}
        </small>
      </div>
    </Card>
  );
}
