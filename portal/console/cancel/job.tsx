import type { VNode } from "preact";
import { type Answer, get, orMissing } from "../../api.ts";
import { formatNumber } from "../../format.ts";
import { SLOW_MS, useResource } from "../../hooks.ts";
import { orRefused } from "../../log/search.ts";
import { session } from "../../session.ts";
import { Card, NotFound, PageHead } from "../../ui/layout.tsx";
import { Loaded, Notice } from "../../ui/notices.tsx";
import { Time } from "../../ui/time.tsx";
import { startedHere } from "./started.ts";
import { Summary } from "./summary.tsx";

type Job = Answer<"Job">;

const RUNNING_MS = 2000;

function Progress({ job }: { job: Job }): VNode {
  const running = job.status === "running";
  return (
    <Notice
      tone={running ? "neutral" : job.already_sent ? "warn" : "good"}
      icon={running ? "clock" : undefined}
      title={running ? "Cancelling…" : "Cancellation finished"}
    >
      <small class="muted">
        Started <Time at={job.created_at} />
      </small>
      <ul class="row counts">
        <li class="key dropped">Cancelled: {formatNumber(job.cancelled ?? 0)}</li>
        {!running && <li class="key good">Had already gone: {formatNumber(job.already_sent ?? 0)}</li>}
      </ul>
      {running && <p>It goes on if you leave. At the end it says how many had already gone.</p>}
      {running && <div class="progress" role="progressbar" aria-label="Cancelling" />}
      {!running && !!job.already_sent && <p>Those were delivered, and cannot be called back.</p>}
    </Notice>
  );
}

/** For a key that is no cancellation's, the API asks whose recover it is, with a 400. */
const readJob = async (key: string): Promise<{ job?: Job }> => ({
  job: await orRefused(orMissing(get<Job>(`/v1/jobs/${key}`))),
});

/** The job's key is in the address, so a reload, or a colleague's link, follows the same job. */
export function CancellationPage({ id }: { id: string }): VNode {
  const resource = useResource(
    id,
    () => readJob(id),
    ({ job }) => (job?.status === "running" ? RUNNING_MS : 10 * SLOW_MS),
  );
  const selector = startedHere().find(({ key }) => key === id)?.selector;
  return (
    <Loaded resource={resource}>
      {({ job }) =>
        job ? (
          <div class="narrow-page">
            <PageHead
              title="Cancellation"
              back={session.readOnly ? undefined : ["#/cancel", "Cancel webhooks"]}
            />
            <div role="status">
              <Progress job={job} />
            </div>
            {selector && (
              <Card title="Which webhooks">
                <div class="card-body">
                  <Summary selector={selector} />
                </div>
              </Card>
            )}
          </div>
        ) : (
          <NotFound />
        )
      }
    </Loaded>
  );
}
