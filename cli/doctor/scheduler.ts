import { randomUUID } from "node:crypto";
import {
  CreateScheduleCommand,
  DeleteScheduleCommand,
  GetScheduleCommand,
  SchedulerClient,
} from "@aws-sdk/client-scheduler";
import { systemClock } from "../../functions/async/system-clock.ts";
import { DynamoDb } from "../../functions/aws/dynamodb.ts";
import { formatTime, HOUR_MS, SECOND_MS } from "../../functions/model/time.ts";
import type { Timer } from "../../functions/model/timer.ts";
import { saveRunner } from "../../functions/store/runners.ts";
import { Table } from "../../functions/store/table.ts";
import { readTenant } from "../../functions/store/tenants.ts";
import { encodeTimer, scheduleNameOf } from "../../functions/timers/message.ts";
import type { Stack } from "../aws/stack.ts";
import type { Webhook } from "../webhooks.ts";
import { type Finding, fail, ok } from "./finding.ts";
import { until } from "./until.ts";

const LEAD_MS = 5 * SECOND_MS;
/** Scheduler fires at some point in the minute asked for. */
const FIRING_TIMEOUT_MS = 150 * SECOND_MS;

/** A runner with no subscription, in the probe's tenant, with which it is erased. */
async function storeIdleRunner({ aws, info }: Stack, tenantKey: string, dueAt: number): Promise<Timer> {
  const table = new Table(new DynamoDb(aws), info.tableName, systemClock);
  const tenant = await readTenant(table, tenantKey);
  if (!tenant) throw new Error(`the probe's tenant is not in the table ${info.tableName}`);
  const ref = { tenantId: tenant.id, key: randomUUID() };
  await saveRunner(table, { ...ref, tenantKey, dueAt, expected: [] });
  return { kind: "runner", ...ref };
}

function unlessMissing(error: Error): undefined {
  if (error.name !== "ResourceNotFoundException") throw error;
  return undefined;
}

/*
 * Stores a runner that is due in an hour, and has a schedule deliver its timer now. The worker finds that timer
 * early and makes a schedule of its own, which proves Scheduler, its role, the queue and the worker's rights.
 */
export async function checkScheduler(stack: Stack, { tenant_key }: Webhook): Promise<Finding> {
  const scheduler = new SchedulerClient(stack.aws);
  const GroupName = stack.info.scheduleGroup;
  const startedAt = Date.now();
  const dueAt = startedAt + HOUR_MS;
  const timer = await storeIdleRunner(stack, tenant_key, dueAt);
  const [ours, workers] = [`doctor-${timer.key}`, scheduleNameOf(timer, dueAt)];
  const find = () =>
    scheduler.send(new GetScheduleCommand({ GroupName, Name: workers })).catch(unlessMissing);
  const remove = (Name: string): Promise<unknown> =>
    scheduler.send(new DeleteScheduleCommand({ GroupName, Name })).catch(unlessMissing);
  try {
    await scheduler.send(
      new CreateScheduleCommand({
        GroupName,
        Name: ours,
        ScheduleExpression: `at(${formatTime(startedAt + LEAD_MS)})`,
        FlexibleTimeWindow: { Mode: "OFF" },
        ActionAfterCompletion: "DELETE",
        Target: { ...stack.info.scheduleTarget, Input: encodeTimer(timer, dueAt) },
      }),
    );
    return (await until(FIRING_TIMEOUT_MS, find))
      ? ok(`a schedule reached the worker in ${Math.round((Date.now() - startedAt) / SECOND_MS)} s`)
      : fail(
          "a schedule did not reach the worker, or it could not make one; long waits will depend on the sweep",
        );
  } finally {
    await Promise.all([remove(ours), remove(workers)]);
  }
}
