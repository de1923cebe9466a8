import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import {
  CreateScheduleCommand,
  DeleteScheduleCommand,
  GetScheduleCommand,
  SchedulerClient,
} from "@aws-sdk/client-scheduler";
import { webhookIdOf } from "../../functions/model/ids.ts";
import { formatTime, SECOND_MS } from "../../functions/model/time.ts";
import { Table } from "../../functions/store/table.ts";
import { readTenant } from "../../functions/store/tenants.ts";
import { readWebhook } from "../../functions/store/webhooks.ts";
import { scheduleNameOf } from "../../functions/timers/message.ts";
import type { Stack } from "../aws/stack.ts";
import type { Webhook } from "../webhooks.ts";
import { type Finding, fail, ok } from "./finding.ts";
import { until } from "./until.ts";

const ARMING_TIMEOUT_MS = 10 * SECOND_MS;
const LEAD_MS = 5 * SECOND_MS;
/** Scheduler fires at some point in the minute asked for. */
const FIRING_TIMEOUT_MS = 150 * SECOND_MS;

/** A schedule is named by the digest of its timer, and only the table knows the due time to the millisecond. */
async function findScheduleName({ aws, info }: Stack, { tenant_key, webhook_key }: Webhook): Promise<string> {
  const table = new Table(new DynamoDBClient(aws), info.tableName, () => false);
  const tenant = await readTenant(table, tenant_key);
  const stored = tenant && (await readWebhook(table, tenant.id, webhookIdOf(webhook_key) ?? ""));
  if (!stored?.dueAt) throw new Error(`the probe's webhook is not waiting in the table ${info.tableName}`);
  return scheduleNameOf({ kind: "webhook", tenantId: stored.tenantId, key: stored.id }, stored.dueAt);
}

function unlessMissing(error: Error): undefined {
  if (error.name !== "ResourceNotFoundException") throw error;
  return undefined;
}

/*
 * The probe's own schedule is 22 minutes off. So it is replaced by a copy that fires now. The worker finds
 * that timer early and arms it again, and the schedule's return proves Scheduler, its role and the queue.
 */
export async function checkScheduler(stack: Stack, webhook: Webhook): Promise<Finding> {
  const scheduler = new SchedulerClient(stack.aws);
  const GroupName = stack.info.scheduleGroup;
  const Name = await findScheduleName(stack, webhook);
  const copyName = `doctor-${webhook.webhook_key}`;
  const find = () => scheduler.send(new GetScheduleCommand({ GroupName, Name })).catch(unlessMissing);
  const remove = (name: string): Promise<unknown> =>
    scheduler.send(new DeleteScheduleCommand({ GroupName, Name: name })).catch(unlessMissing);

  const original = await until(ARMING_TIMEOUT_MS, find);
  if (!original) return fail("the worker made no schedule for a 25-minute gap; see its log");
  try {
    await remove(Name);
    const startedAt = Date.now();
    await scheduler.send(
      new CreateScheduleCommand({
        GroupName,
        Name: copyName,
        ScheduleExpression: `at(${formatTime(startedAt + LEAD_MS)})`,
        FlexibleTimeWindow: { Mode: "OFF" },
        ActionAfterCompletion: "DELETE",
        Target: original.Target,
      }),
    );
    return (await until(FIRING_TIMEOUT_MS, find))
      ? ok(`a schedule reached the worker in ${Math.round((Date.now() - startedAt) / SECOND_MS)} s`)
      : fail("a schedule did not reach the worker; long gaps will wait for the sweep");
  } finally {
    await Promise.all([remove(Name), remove(copyName)]);
  }
}
