import QuickLRU from "quick-lru";
import { perProcess } from "../async/per-process.ts";
import { together } from "../async/together.ts";
import type { EventRecord } from "../model/event.ts";
import { createdAtOf } from "../model/ids.ts";
import { hasMarker, markerDueAt, markerKeyAt, minuteOf, putMarker, removeMarker } from "../store/markers.ts";
import { chunksOf } from "../store/streams.ts";
import { findFirstAttempts } from "../store/webhooks.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { DispatchContext } from "./context.ts";
import { wakeWebhook } from "./wake-webhook.ts";

/*
 * A first attempt has an entry in the due index, so that the sweep finds it after a crash. That is two of a delivery's
 * five write units. For a busy tenant one marker, stored first, stands for the entries of a whole minute:
 *
 *   marker stored      ids of the minute end      every lease has ended; no row can still appear
 *     |------------------------|------------- 100 s -------------| the worker reads the minute, and removes the marker
 */

/** Webhooks of one tenant in a minute, through one process. A marker costs about what ten of them save. */
const BUSY_FROM = 20;
const RESCUED_AT_ONCE = 100;

interface Minute {
  key: string;
  webhooks: number;
  followsBusyOne: boolean;
  /** Resolves to true once the marker is stored. */
  marking?: Promise<boolean | undefined>;
}

/** By tenant. Forgetting it loses only the saving. */
const latestMinutes = perProcess(() => new QuickLRU<string, Minute>({ maxSize: 1000 }));

function minuteFor(call: DispatchContext, tenantId: string, key: string): Minute {
  const minutes = latestMinutes(call);
  const last = minutes.get(tenantId);
  if (last?.key === key) return last;
  const followsBusyOne = last?.key === markerKeyAt(Number(key) - 1) && last.webhooks >= BUSY_FROM;
  const minute = { key, webhooks: 0, followsBusyOne };
  minutes.set(tenantId, minute);
  return minute;
}

function armMarker(call: DispatchContext, tenantId: string, key: string): Promise<void> {
  return call.timers.arm({ kind: "marker", tenantId, key }, markerDueAt(key));
}

async function mark(call: DispatchContext, tenantId: string, key: string): Promise<true> {
  if (await hasMarker(call.table, tenantId, key)) return true;
  await together([
    putMarker(call.table, tenantId, key),
    bestEffort(call, "arm timer", armMarker(call, tenantId, key)),
  ]);
  return true;
}

/** Says whether the minute in which an event's webhooks were just planned has a marker. */
export async function markIfBusy(call: DispatchContext, { tenantId, plan }: EventRecord): Promise<boolean> {
  if (!plan[0]) return false;
  const minute = minuteFor(call, tenantId, markerKeyAt(createdAtOf(plan[0][1])));
  minute.webhooks += plan.length;
  if (minute.webhooks < BUSY_FROM && !minute.followsBusyOne) return false;
  minute.marking ??= bestEffort(call, "mark a minute", mark(call, tenantId, minute.key));
  return (await minute.marking) === true;
}

/** Sees to the minute's first attempts that were cut short. Says whether that was the last look at it. */
export async function wakeMarker(call: DispatchContext, tenantId: string, key: string): Promise<boolean> {
  const { table, clock } = call;
  if (!(await hasMarker(table, tenantId, key))) return false;
  const isSettled = clock.now() >= markerDueAt(key);
  const rows = findFirstAttempts(table, tenantId, minuteOf(key));
  for await (const some of chunksOf(rows, RESCUED_AT_ONCE))
    await together(some.map(({ id }) => wakeWebhook(call, tenantId, id)));
  await (isSettled ? removeMarker(table, tenantId, key) : armMarker(call, tenantId, key));
  return isSettled;
}
