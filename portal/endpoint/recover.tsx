import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, recover } from "../api.ts";
import { DAY_MS, HOUR_MS, parseTime, zoneName } from "../format.ts";
import { t } from "../preferences.ts";
import { Segments } from "../ui/buttons.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { MomentField, momentAt, readMoment } from "../ui/moment.tsx";
import { Notice } from "../ui/notices.tsx";
import { holdsWebhooks } from "../ui/status.tsx";

export function RecoverDialog({ endpoint, onClose }: { endpoint: Endpoint; onClose(): void }): VNode {
  const [openedAt] = useState(Date.now);
  // The usual schedule takes most of a day, so what failed today was created yesterday.
  const [typed, setTyped] = useState(momentAt(openedAt - 7 * DAY_MS, "start"));
  const since = readMoment(typed, "start");
  const fault = since ? parseTime(since) > Date.now() && t.recover.future : t.common.badMoment;
  const ago = (ms: number): string => JSON.stringify(momentAt(openedAt - ms, "start"));
  return (
    <Confirm
      title={t.recover.title}
      help={t.recover.help}
      verb={t.recover.start}
      incomplete={!!fault}
      work={() => recover(endpoint.subscription_key, since)}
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
