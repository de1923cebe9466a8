import { PRICES } from "./prices.ts";

const MONTH_SECONDS = 730 * 3600;
const SWEEPS_A_MONTH = MONTH_SECONDS / 300;

/** What the construct makes by default. */
export const STACK = { dashboards: 1, alarmMetrics: 15, secrets: 2, queues: 3, metrics: 6 };

/** Lambda keeps five long polls of 20 s open on each queue, and an empty answer is billed too. */
const POLLS_A_MONTH = (STACK.queues * 5 * MONTH_SECONDS) / 20;

/** Dollars a month that do not grow with traffic. */
export function fixedCosts(dollarsPerSweep: number): [name: string, dollars: number][] {
  return [
    ["Dashboard", STACK.dashboards * PRICES.dashboardMonth],
    [`Alarms, on ${STACK.alarmMetrics} metrics`, STACK.alarmMetrics * PRICES.alarmMetricMonth],
    [`${STACK.secrets} secrets`, STACK.secrets * PRICES.secretMonth],
    [`Polling ${STACK.queues} empty queues`, POLLS_A_MONTH * PRICES.sqsRequest],
    [`${STACK.metrics} custom metrics, if all are in use`, STACK.metrics * PRICES.customMetricMonth],
    ["A sweep every 5 minutes", SWEEPS_A_MONTH * dollarsPerSweep],
  ];
}
