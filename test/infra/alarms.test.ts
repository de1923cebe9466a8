import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { METRIC_NAMESPACE, METRICS } from "../../functions/telemetry/metrics.ts";
import { DAY, MINUTE, startScene } from "../support/reknock.ts";
import { synth } from "./support/synth.ts";

const stack = synth();
const alarmsOf = ({ all }) => all("CloudWatch::Alarm").map(({ Properties }) => Properties);
const anchorOf = ({ AlarmName }) => AlarmName.split("/").at(-1);
const alarmFor = (anchor) => alarmsOf(stack).find((alarm) => anchorOf(alarm) === anchor);
const metricsOf = (alarm) => alarm.Metrics?.flatMap(({ MetricStat }) => MetricStat?.Metric ?? []) ?? [alarm];

/** What CloudWatch would extract from the handlers' log lines for a metric that an alarm names. */
function emitted(reknock, { Namespace, MetricName, Dimensions }) {
  const instance = stack.functions.api.env.REKNOCK_INSTANCE;
  const names = String(Dimensions.map(({ Name }) => Name));
  const declares = (directive) =>
    directive.Namespace === Namespace &&
    directive.Metrics.some(({ Name }) => Name === MetricName) &&
    directive.Dimensions.some((set) => String(set) === names);
  // The local run's REKNOCK_INSTANCE stands for the template's.
  const local = (value) => (value === instance ? reknock.env.REKNOCK_INSTANCE : value);
  return reknock.logs
    .filter((line) => line._aws?.CloudWatchMetrics.some(declares))
    .filter((line) => Dimensions.every(({ Name, Value }) => line[Name] === local(Value)))
    .map((line) => line[MetricName]);
}

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const totalsFor = (reknock, anchor) =>
  metricsOf(alarmFor(anchor)).map((metric) => total(emitted(reknock, metric)));

test("a customer's endpoint that is down moves the endpoint alarms' metrics, and none of Reknock's own", async () => {
  const { reknock, publishOne } = await startScene({
    answer: () => 500,
    subscription: { retry_policy: [60] },
  });
  await publishOne();
  await reknock.advance(20 * MINUTE);
  await reknock.sweep();
  expect(totalsFor(reknock, "failed-webhooks")).toEqual([1]);
  expect(totalsFor(reknock, "failed-attempt-rate")).toEqual([2, 2]);
  expect(totalsFor(reknock, "subscription-errors")).toEqual([1]);
  expect(totalsFor(reknock, "faults")).toEqual([0]);
  expect(emitted(reknock, alarmFor("overdue-webhooks"))).toEqual([0]);
});

test("an outage of ours moves the faults alarm's metric, and no endpoint alarm's", async () => {
  const { reknock, tenant } = await startScene();
  reknock.aws.breakWhen(({ service }) => service === "dynamodb");
  expect((await reknock.admin.post("/v1/events", tenant.eventOf())).status).toBe(503);
  expect(totalsFor(reknock, "faults")).toEqual([1]);
  expect(totalsFor(reknock, "failed-attempt-rate")).toEqual([0, 0]);
});

test("one lost timer does not set the overdue alarm off, and a worker that has stopped does in two sweeps", async () => {
  const alarm = alarmFor("overdue-webhooks");
  expect(alarm).toMatchObject({ Threshold: 120, EvaluationPeriods: 2, Period: 300, Statistic: "Maximum" });
  for (const workerRuns of [true, false]) {
    const { reknock, publishOne } = await startScene({
      answer: ({ attempt }) => (attempt === 1 ? 500 : 200),
      subscription: { retry_policy: [1] },
    });
    await publishOne();
    reknock.dropTimers();
    for (const minutes of [4, 5]) {
      await reknock.advance(minutes * MINUTE);
      await reknock.functions.sweeper({});
      if (!workerRuns) reknock.dropTimers();
    }
    expect(emitted(reknock, alarm).map((seconds) => seconds >= alarm.Threshold)).toEqual([true, !workerRuns]);
  }
});

test("every sweep that completes is heard, even idle or paused, and silence sets the sweeper's alarm off", async () => {
  const alarm = alarmFor("sweeper-stopped");
  expect(alarm).toMatchObject({
    Statistic: "SampleCount",
    ComparisonOperator: "LessThanThreshold",
    Threshold: 1,
    TreatMissingData: "breaching",
  });
  for (const paused of [true, false]) {
    const { reknock } = await startScene({ settings: { paused } });
    await reknock.advance(DAY - (reknock.clock.now() % DAY));
    await reknock.sweep();
    reknock.aws.breakWhen(() => true);
    await expect(reknock.sweep()).rejects.toThrow();
    expect(emitted(reknock, alarm)).toEqual([0]);
  }
});

test("every metric that the functions emit has an alarm, and no alarm waits for another of ours", () => {
  const own = alarmsOf(stack)
    .flatMap(metricsOf)
    .filter(({ Namespace }) => !Namespace.startsWith("AWS/"));
  expect(new Set(own.map(({ Namespace, MetricName }) => `${Namespace} ${MetricName}`))).toEqual(
    new Set(Object.values(METRICS).map((name) => `${METRIC_NAMESPACE} ${name}`)),
  );
});

test("each alarm links to its own section of the runbook", () => {
  const runbook = readFileSync(new URL("../../docs/runbook.md", import.meta.url), "utf8");
  const sections = [...runbook.matchAll(/^### (.*)/gm)].map(([, title]) =>
    title.toLowerCase().replaceAll(" ", "-"),
  );
  const everyAlarm = alarmsOf(synth({ archive: true, fifoIngest: true }));
  expect(everyAlarm.map(anchorOf)).toEqual(sections);
  for (const alarm of everyAlarm)
    expect(alarm.AlarmDescription).toContain(`docs/runbook.md#${anchorOf(alarm)} `);
  for (const alarm of alarmsOf(synth({ runbookUrl: "https://wiki.example.com/Runbook" }))) {
    expect(alarm.AlarmDescription.split(" ").at(-1)).toBe(
      `https://wiki.example.com/Runbook#${anchorOf(alarm)}`,
    );
  }
});

test("one dashboard shows every alarm and every metric that an alarm watches", () => {
  const { widgets } = JSON.parse(stack.one("CloudWatch::Dashboard").Properties.DashboardBody);
  const graphed = widgets
    .flatMap(({ properties }) => properties.metrics ?? [])
    .map((row) => String(row.slice(0, 4)));
  expect(widgets.flatMap(({ properties }) => properties.alarms ?? [])).toHaveLength(alarmsOf(stack).length);
  for (const { Namespace, MetricName, Dimensions } of alarmsOf(stack).flatMap(metricsOf)) {
    expect(graphed).toContain(String([Namespace, MetricName, Dimensions[0].Name, Dimensions[0].Value]));
  }
});
