import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Answer, type Endpoint, endpointPath, get, request } from "../api.ts";
import { DAY_MS, formatNumber, HOUR_MS, parseTime, zoneName } from "../format.ts";
import { refreshAll, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { go, goOnceDone, here } from "../router.ts";
import { Button, Segments } from "../ui/buttons.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { MomentField, momentAt, readMoment } from "../ui/moment.tsx";
import { Loaded, Notice } from "../ui/notices.tsx";
import { holdsWebhooks } from "../ui/status.tsx";

export function RecoverDialog({ endpoint, onClose }: { endpoint: Endpoint; onClose(): void }): VNode {
  const [openedAt] = useState(Date.now);
  // The usual schedule takes most of a day, so what failed today was created yesterday.
  const [typed, setTyped] = useState(momentAt(openedAt - 7 * DAY_MS, "start"));
  const since = readMoment(typed, "start");
  const fault = since ? parseTime(since) > Date.now() && t.recover.future : t.common.badMoment;
  const ago = (ms: number): string => JSON.stringify(momentAt(openedAt - ms, "start"));
  async function start(): Promise<string> {
    const { job_key } = await request<Answer<"NewJob">>("POST", `${endpointPath(endpoint)}/recover`, {
      since,
    });
    // In the address, so that the progress survives a reload.
    return here({ job: job_key });
  }
  return (
    <Confirm
      title={t.recover.title}
      help={t.recover.help}
      verb={t.recover.start}
      incomplete={!!fault}
      work={() => goOnceDone(start())}
      onClose={onClose}
    >
      <MomentField
        label={`${t.recover.since} (${zoneName()})`}
        value={typed}
        error={fault}
        onChange={setTyped}
      />
      <Segments
        label={t.chart.period}
        value={JSON.stringify(typed)}
        onChange={(moment) => setTyped(JSON.parse(moment))}
        options={[
          [ago(HOUR_MS), t.recover.lastHour],
          [ago(DAY_MS), t.chart.day],
          [ago(7 * DAY_MS), t.chart.week],
          [ago(30 * DAY_MS), t.chart.month],
        ]}
      />
      {holdsWebhooks(endpoint) && <Notice tone="warn">{t.recover.held}</Notice>}
    </Confirm>
  );
}

export function RecoverProgress({ jobKey, endpoint }: { jobKey: string; endpoint: Endpoint }): VNode {
  const job = useResource(
    jobKey,
    () => get<Answer<"Job">>(`/v1/jobs/${encodeURIComponent(jobKey)}`),
    ({ status }) => (status === "done" ? HOUR_MS : 1000),
  );
  const done = job.data?.status === "done";
  useEffect(() => {
    if (done) refreshAll();
  }, [done]);
  const close = (): void => go(here({ job: null }), "replaceState");
  return (
    <Loaded resource={job}>
      {({ replayed }) => (
        <Notice
          tone={done ? "good" : "neutral"}
          icon={done ? "good" : "again"}
          title={done ? t.recover.done : t.recover.running}
          action={done && <Button kind="quiet" icon="close" label={t.common.close} onClick={close} />}
        >
          <p>
            {done && replayed === 0 ? t.recover.nothing : t.recover.replayed(formatNumber(replayed))}{" "}
            {replayed > 0 && holdsWebhooks(endpoint) && t.recover.held}
          </p>
          {!done && <div class="progress" role="progressbar" aria-label={t.recover.running} />}
        </Notice>
      )}
    </Loaded>
  );
}
