import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Answer, type Endpoint, get } from "../api.ts";
import { DAY_MS, formatNumber, parseTime } from "../format.ts";
import { gapForRows, LIVE_MS, refreshAll, SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { redraw } from "../redraw.ts";
import { recall, remember } from "../storage.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice } from "../ui/notices.tsx";
import { nameOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

type Job = Answer<"Job">;

const isUnderWay = ({ status, waiting }: Job): boolean => status === "running" || !!waiting;

/** Also in memory, for a browser that refuses storage. */
const closed = new Set<string>();
const closedName = (job: Job): string => `closed.${job.subscription_key}`;

function close(job: Job): void {
  closed.add(job.job_key);
  remember("localStorage", closedName(job), job.job_key);
  redraw();
}

function isNews(job: Job): boolean {
  if (isUnderWay(job)) return true;
  if (closed.has(job.job_key) || recall("localStorage", closedName(job)) === job.job_key) return false;
  return parseTime(job.finished_at ?? job.created_at) > Date.now() - DAY_MS;
}

/** What counting a job's results costs, however few they are. */
const ROWS_PER_JOB = 10;

function gapFor(jobs: Job[]): number {
  const rows = jobs.reduce((sum, { replayed }) => sum + ROWS_PER_JOB + replayed, 0);
  if (jobs.some(({ status }) => status === "running")) return gapForRows(rows, 1000);
  return gapForRows(rows, jobs.some(isUnderWay) ? LIVE_MS : 2 * SLOW_MS);
}

/**
 * The recovers that are worth showing: those under way, and each endpoint's latest for a day. They come from
 * the API, so they are the same after a reload, and for a colleague.
 */
export function useRecoveries(subscription_key?: string): Job[] {
  const load = async (): Promise<Job[]> =>
    (await get<Answer<"JobList">>("/v1/jobs", { subscription_key })).data;
  const { data } = useResource("jobs", load, gapFor);
  const jobs = data ?? [];

  // The rest of the page is refreshed far less often, and must not contradict a recover that has moved on.
  const stages = data
    ?.filter(isUnderWay)
    .map(({ status }) => status)
    .join();
  const before = useRef(stages);
  useEffect(() => {
    if (before.current) refreshAll();
    before.current = stages;
  }, [stages]);

  const isLatest = (job: Job): boolean =>
    jobs.find((other) => other.subscription_key === job.subscription_key) === job;
  return jobs.filter((job) => isNews(job) && (isUnderWay(job) || isLatest(job)));
}

interface RecoveryProps {
  job: Job;
  /** Given where the page is not that endpoint's own. */
  endpoint?: Endpoint;
  onClose(): void;
}

export function Recovery({ job, endpoint, onClose }: RecoveryProps): VNode {
  const counts = { delivered: job.delivered ?? 0, waiting: job.waiting ?? 0, failed: job.failed ?? 0 };
  const stage = isUnderWay(job) ? "running" : counts.failed > 0 ? "partly" : "done";
  const tone = ({ running: "neutral", partly: "warn", done: "good" } as const)[stage];
  function dismiss(): void {
    close(job);
    onClose();
  }
  return (
    <Notice
      tone={tone}
      icon={stage === "running" ? "again" : tone}
      title={t.recover[stage]}
      action={
        stage !== "running" && <Button kind="quiet" icon="close" label={t.common.close} onClick={dismiss} />
      }
    >
      <small class="muted">
        {endpoint && `${nameOf(endpoint)} · `}
        {t.recover.started} <Time at={job.created_at} detail="minute" />
      </small>
      {stage === "done" && !job.replayed ? (
        <p>{t.recover.nothing}</p>
      ) : (
        <ul class="row counts">
          {(["delivered", "waiting", "failed"] as const).map((name) => (
            <li key={name} class={`key ${{ delivered: "good", waiting: "neutral", failed: "bad" }[name]}`}>
              {t.recover.counts[name]}: {formatNumber(counts[name])}
            </li>
          ))}
        </ul>
      )}
      {job.status === "running" && <div class="progress" role="progressbar" aria-label={t.recover.running} />}
    </Notice>
  );
}
