import type { VNode } from "preact";
import {
  apiTime,
  DAY_MS,
  formatNumber,
  formatTime,
  fromWallClock,
  HOUR_MS,
  parseTime,
  toWallClock,
} from "../format.ts";
import type { Resource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { currentPage, go, here } from "../router.ts";
import { Segments } from "../ui/buttons.tsx";
import { Card } from "../ui/layout.tsx";
import { Skeleton } from "../ui/notices.tsx";
import { LOOKS } from "../ui/status.tsx";
import type { Stats } from "./stats.ts";

const SERIES = ["sent", "recovered", "failed", "cancelled", "pending_shipment", "on_queue"] as const;
/** Failures that are no longer a loss. Each is shown only where there are some. */
const SETTLED = ["recovered", "cancelled"];
const PERIODS = ["day", "week", "month"] as const;
type Period = (typeof PERIODS)[number];
type Bar = Record<(typeof SERIES)[number] | "at", number>;

/** When each bar starts, oldest first: 24 hours, or 7 or 30 days of the zone in use. */
function barStarts(period: Period): number[] {
  const now = Date.now();
  if (period === "day")
    return Array.from({ length: 24 }, (_, index) => now - (now % HOUR_MS) - (23 - index) * HOUR_MS);
  const length = period === "week" ? 7 : 30;
  // Counted on the calendar, since a local day is not always 24 hours long.
  const today = Date.parse(toWallClock(now).slice(0, 10));
  return Array.from({ length }, (_, index) => fromWallClock(apiTime(today - (length - 1 - index) * DAY_MS)));
}

function barsOf({ data, recovered_by_hour }: Stats, period: Period): Bar[] {
  const none = { sent: 0, recovered: 0, failed: 0, cancelled: 0, pending_shipment: 0, on_queue: 0 };
  const bars = barStarts(period).map((at) => ({ at, ...none }));
  const settledIn = new Map(recovered_by_hour.map((row) => [row.hour, row]));
  for (const row of data) {
    const hourAt = parseTime(row.hour);
    // Where a zone is offset by half an hour, the first day begins within an hour.
    const bar = bars.findLast(({ at }, index) => at <= hourAt || (index === 0 && at < hourAt + HOUR_MS));
    const { recovered, cancelled } = settledIn.get(row.hour) ?? none;
    const counts = { ...row, recovered, cancelled, failed: Math.max(0, row.failed - recovered - cancelled) };
    if (bar) for (const name of SERIES) bar[name] += counts[name];
  }
  return bars;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
const heightOf = (bar: Bar): number => sum(SERIES.map((status) => bar[status]));

/** A round number, whose half is whole too. */
function axisTop(highest: number): number {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(highest || 1)));
  return Math.max(2, Math.ceil(highest / step) * step);
}

function Chart({ stats, period }: { stats: Stats; period: Period }): VNode {
  const bars = barsOf(stats, period);
  const series = SERIES.filter((name) => !SETTLED.includes(name) || bars.some((bar) => bar[name]));
  const highest = Math.max(...bars.map(heightOf));
  const top = axisTop(highest);
  const labelEvery = { day: 6, week: 2, month: 10 }[period];
  const when = ({ at }: Bar): string => formatTime(at, period === "day" ? "hour" : "day");
  const inWords = (bar: Bar): string =>
    `${when(bar)}: ${series.map((status) => `${t.states[status]} ${bar[status]}`).join(", ")}`;
  return (
    <div class="card-body activity">
      <dl class="totals">
        {series.map((status) => (
          <div key={status} class={LOOKS[status].tone}>
            <dt class="key muted">{t.states[status]}</dt>
            <dd>{formatNumber(sum(bars.map((bar) => bar[status])))}</dd>
          </div>
        ))}
      </dl>
      <div
        class="chart"
        role="img"
        aria-label={[t.chart.label, ...bars.filter(heightOf).map(inWords)].join(". ")}
      >
        <div class="axis">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{formatNumber(value)}</span>
          ))}
        </div>
        <div class="bars">
          {bars.map((bar, index) => (
            <div key={bar.at} class="bar">
              {series
                .filter((status) => bar[status])
                .map((status) => (
                  <i
                    key={status}
                    class={LOOKS[status].tone}
                    style={{ height: `${(100 * bar[status]) / top}%` }}
                  />
                ))}
              {index % labelEvery === Math.floor(labelEvery / 2) && <span class="tick">{when(bar)}</span>}
              <div class={`tip ${index < bars.length / 2 ? "" : "leftward"}`}>
                <strong>{when(bar)}</strong>
                {series.map((status) => (
                  <div key={status} class={`key ${LOOKS[status].tone}`}>
                    <span class="grow">{t.states[status]}</span>
                    {formatNumber(bar[status])}
                  </div>
                ))}
              </div>
            </div>
          ))}
          {highest === 0 && <p>{t.chart.empty}</p>}
        </div>
      </div>
    </div>
  );
}

/** A failure to load `stats` is told at the top of the page. */
export function Activity({ stats: { data, error } }: { stats: Resource<Stats> }): VNode {
  const period = PERIODS.find((name) => name === currentPage().query.period) ?? "day";
  return (
    <Card
      title={t.chart.title}
      aside={
        <Segments
          label={t.chart.period}
          options={PERIODS.map((name) => [name, t.chart[name]])}
          value={period}
          onChange={(chosen) => go(here({ period: chosen }), "replaceState")}
        />
      }
    >
      <div class="activity-room">
        {data ? <Chart stats={data} period={period} /> : !error && <Skeleton />}
      </div>
    </Card>
  );
}
