import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { type Answer, type Endpoint, recover } from "../api.ts";
import { countOf } from "../format.ts";
import { type Resource, refreshAll, useAction } from "../hooks.ts";
import type { Stats } from "../log/stats.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice, Problem } from "../ui/notices.tsx";
import { Time } from "../ui/time.tsx";
import { Missing, type Share, sharesOf } from "./missing.tsx";
import { Recovery, useRecoveries } from "./recoveries.tsx";

interface OverviewProps {
  stats: Resource<Stats>;
  endpoints: Endpoint[];
  /** Limits it to one endpoint's. */
  subscriptionKey?: string;
}

function Pause({ until }: { until: string | null }): VNode {
  return (
    <Notice tone="warn" icon="pause" title={t.outstanding.paused}>
      <p>
        {t.outstanding.pausedHelp}{" "}
        {until && (
          <>
            {t.outstanding.pausedUntil} <Time at={until} detail="minute" />.
          </>
        )}
      </p>
    </Notice>
  );
}

/** One endpoint's refusal does not keep the others from starting. */
async function recoverAll(shares: Share[]): Promise<void> {
  const results = await Promise.allSettled(shares.map(({ subscription_key }) => recover(subscription_key)));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

/** What a page leads with: whether anything is missing, and what is being done about it. */
export function Overview({ stats: { data, error }, endpoints, subscriptionKey }: OverviewProps): VNode {
  const action = useAction();
  const jobs = useRecoveries(subscriptionKey);
  const region = useRef<HTMLDivElement>(null);
  // Its buttons go once they have done their work, and would take the keyboard's focus with them.
  const keepFocus = (): void => region.current?.focus({ preventScroll: true });

  const shares = data ? sharesOf(data, endpoints) : [];
  const starting = jobs.filter(({ status }) => status === "running").map((job) => job.subscription_key);
  const unsent = shares.filter(
    ({ failed, subscription_key }) => failed && !starting.includes(subscription_key),
  );
  // What failed again has since been delivered or cancelled in some other way.
  const isOvertaken = (job: Answer<"Job">): boolean =>
    !!job.failed &&
    !job.waiting &&
    job.status === "done" &&
    !shares.some((share) => share.subscription_key === job.subscription_key);
  const paused = endpoints.find((endpoint) => endpoint.paused);
  const send = !session.readOnly && unsent.length > 0 && (
    <Button
      kind="primary"
      icon="again"
      busy={action.busy}
      onClick={() => action.run(() => recoverAll(unsent).then(keepFocus))}
    >
      {t.outstanding.send(countOf(unsent.reduce((sum, { failed }) => sum + failed, 0)))}
    </Button>
  );
  return (
    <div ref={region} class="stack overview" role="status" aria-atomic="false" tabIndex={-1}>
      <Problem
        error={error}
        action={<Button onClick={refreshAll}>{t.common.retry}</Button>}
        note={t.outstanding.unknown}
      />
      {shares.length > 0 && (
        <Missing
          shares={shares}
          subscriptionKey={subscriptionKey}
          recovering={unsent.length === 0}
          action={send}
        />
      )}
      {/* Good news is given only while it is fresh. */}
      {shares.length === 0 && !error && (
        <Notice
          tone={data ? "good" : "neutral"}
          icon={data ? "good" : "clock"}
          title={data ? t.outstanding.none : t.outstanding.checking}
        >
          {!!data?.cancelled && <p>{t.outstanding.butCancelled}</p>}
        </Notice>
      )}
      <Problem error={action.error} />
      {paused && <Pause until={paused.paused_until} />}
      {jobs
        .filter((job) => !isOvertaken(job))
        .map((job) => {
          const endpoint = endpoints.find(
            ({ subscription_key }) => subscription_key === job.subscription_key,
          );
          return (
            endpoint && (
              <Recovery
                key={job.job_key}
                job={job}
                endpoint={subscriptionKey ? undefined : endpoint}
                onClose={keepFocus}
              />
            )
          );
        })}
    </div>
  );
}
