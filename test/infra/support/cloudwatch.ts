/** A metric's name with its dimensions, as one string. */
export function metricId(namespace, name, dimensions) {
  return [namespace, name, ...Object.entries(dimensions).map(String).sort()].join(" ");
}

function idOf({ Namespace, MetricName, Dimensions }) {
  return metricId(
    Namespace,
    MetricName,
    Object.fromEntries(Dimensions.map(({ Name, Value }) => [Name, Value])),
  );
}

/** An alarm's value for a period, given each metric's one datapoint in it. Undefined is missing data. */
function readingOf(alarm, datapoints) {
  if (!alarm.Metrics) {
    const value = datapoints[idOf(alarm)];
    return alarm.Statistic === "SampleCount" && value !== undefined ? 1 : value;
  }
  const inputs = alarm.Metrics.filter(({ MetricStat }) => MetricStat);
  const { Expression } = alarm.Metrics.find((each) => each.Expression);
  // Metric math, as far as the construct uses it, is JavaScript given these two functions.
  const evaluate = new Function("FILL", "IF", ...inputs.map(({ Id }) => Id), `return ${Expression}`);
  return evaluate(
    (value, filler) => value ?? filler,
    (condition, yes, no) => (condition ? yes : no),
    ...inputs.map(({ MetricStat }) => datapoints[idOf(MetricStat.Metric)]),
  );
}

const BREACHES = {
  GreaterThanOrEqualToThreshold: (value, threshold) => value >= threshold,
  LessThanThreshold: (value, threshold) => value < threshold,
};

/** The last part of the name of each alarm that these periods, oldest first, leave in ALARM. */
export function alarmsAfter(stack, periods) {
  const fires = (alarm) => {
    const breaching = periods
      .slice(-alarm.EvaluationPeriods)
      .map((datapoints) => readingOf(alarm, datapoints))
      .filter((value) =>
        value === undefined
          ? alarm.TreatMissingData === "breaching"
          : BREACHES[alarm.ComparisonOperator](value, alarm.Threshold),
      );
    return breaching.length >= (alarm.DatapointsToAlarm ?? alarm.EvaluationPeriods);
  };
  return stack
    .all("CloudWatch::Alarm")
    .filter(({ Properties }) => fires(Properties))
    .map(({ Properties }) => Properties.AlarmName.split("/").at(-1));
}
