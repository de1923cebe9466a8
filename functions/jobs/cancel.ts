import { randomUUID } from "node:crypto";
import { together } from "../async/together.ts";
import type { DispatchContext } from "../dispatch/context.ts";
import { reportEnd } from "../dispatch/report.ts";
import { cancelEvent } from "../events/cancel.ts";
import { eraseEvent } from "../events/erase.ts";
import { countSent } from "../history/totals.ts";
import {
  type Cancellation,
  type EventRef,
  isOfType,
  namesEvents,
  type Position,
  type Selector,
} from "../model/cancellation.ts";
import type { EventRecord } from "../model/event.ts";
import { type IdRange, idAfter, isWithin } from "../model/ids.ts";
import { advance, type Job } from "../model/job.ts";
import { PLATFORM_ID, PLATFORM_TENANT } from "../model/tenant.ts";
import { SECOND_MS } from "../model/time.ts";
import { isCancelled, type Webhook } from "../model/webhook.ts";
import { take } from "../store/streams.ts";
import { readWebhook } from "../store/webhooks.ts";
import {
  firstAttemptsOf,
  namedEvents,
  PAGE_SIZE,
  readSelected,
  tenantsOf,
  unsentOf,
} from "./cancel-search.ts";
import { startJob } from "./start.ts";

/** How soon a pass that has met an attempt under way is made again. */
const AGAIN_AFTER_MS = 2 * SECOND_MS;

/** A cancellation may span tenants, so its job is the platform's. Returns the job's key. */
export async function startCancellation(
  call: DispatchContext,
  selector: Selector & Pick<Cancellation, "erases">,
  range: IdRange,
): Promise<string> {
  const key = randomUUID();
  // The index can miss a webhook that has just moved in it, so one pass is not enough to say that all are stopped.
  const cancellation = {
    ...selector,
    busy: !namesEvents(selector),
    batch: [],
    batches: 0,
    cancelled: 0,
    alreadySent: 0,
  };
  await startJob(call, {
    tenant: { id: PLATFORM_ID, key: PLATFORM_TENANT },
    kind: "cancel",
    key,
    range,
    cancellation,
  });
  return key;
}

/** Cancels one event, and erases it if asked to. `batch` is the job's key, a # and the number of its batch. */
export async function stopEvent(
  call: DispatchContext,
  event: EventRecord,
  { range, batch, erases }: { range: IdRange; batch: string; erases?: true },
): ReturnType<typeof cancelEvent> {
  const stopped = await (erases ? eraseEvent(call, event, batch) : cancelEvent(call, event, range, batch));
  await together(stopped.webhooks.filter(isCancelled).map((webhook) => reportEnd(call, webhook)));
  return stopped;
}

async function runBatch(
  call: DispatchContext,
  { key, range, finishedAt }: Job,
  work: Cancellation,
): Promise<Cancellation> {
  const batch = `${key}#${work.batches}`;
  const events = await readSelected(call, work, work.batch);
  const results = await together(
    events.map((event) => stopEvent(call, event, { range, batch, erases: work.erases })),
  );
  const count = (test: (webhook: Webhook) => boolean): number =>
    results.flatMap(({ webhooks }) => webhooks.filter(test)).length;
  const countsSent = namesEvents(work) && finishedAt === undefined;
  return {
    ...work,
    batch: [],
    batches: work.batches + 1,
    busy: work.busy || results.some(({ busy }) => busy),
    cancelled: work.cancelled + count(({ cancelledBy }) => cancelledBy === batch),
    alreadySent:
      work.alreadySent +
      (countsSent ? count(({ id, state }) => state.kind === "sent" && isWithin(range, id)) : 0),
  };
}

type Found = Partial<Cancellation> & { position: Position };

function eventsOf(webhooks: (Webhook | undefined)[]): EventRef[] {
  return webhooks.flatMap((webhook) =>
    webhook ? [{ tenantId: webhook.tenantId, eventId: webhook.eventId }] : [],
  );
}

/** Takes whole tenants until the batch is full, and may stop inside one. */
async function findUnsent(
  call: DispatchContext,
  { range }: Job,
  work: Cancellation,
  at: Position & { stage: "unsent" },
): Promise<Found> {
  const { tenants, after } = await tenantsOf(call, at.inside ? { tenant: at.inside } : work, at.afterTenant);
  const from = at.inside?.from ?? range.from;
  const pages = await together(
    tenants.map((tenant) => take(unsentOf(call, work, tenant, { ...range, from }), PAGE_SIZE)),
  );
  const afterTenant = work.tenant ? undefined : (at.inside?.tenantKey ?? after);
  let position: Position = afterTenant === undefined ? { stage: "count" } : { stage: "unsent", afterTenant };
  const reading: Promise<Webhook | undefined>[] = [];
  for (const [index, { id: tenantId, key: tenantKey }] of tenants.entries()) {
    const rows = pages[index]?.slice(0, PAGE_SIZE - reading.length) ?? [];
    reading.push(...rows.map(({ id }) => readWebhook(call.table, tenantId, id)));
    if (reading.length < PAGE_SIZE) continue;
    position = { stage: "unsent", inside: { tenantId, tenantKey, from: idAfter(rows.at(-1)?.id ?? from) } };
    break;
  }
  return { batch: eventsOf(await together(reading)), position };
}

/** What had already gone is counted once nothing more can go. */
async function countGone(
  call: DispatchContext,
  job: Job,
  work: Cancellation,
  afterTenant: string | undefined,
): Promise<Found> {
  if (work.busy || job.finishedAt !== undefined) return { position: { stage: "end" } };
  const { tenants, after } = await tenantsOf(call, work, afterTenant);
  const isWanted = (type: string): boolean =>
    isOfType(work, type) && (type !== "ping" || work.eventType !== undefined);
  const counts = await together(tenants.map(({ id }) => countSent(call, id, job.range, isWanted)));
  return {
    alreadySent: counts.reduce((sum, count) => sum + count, work.alreadySent),
    position: after === undefined ? { stage: "end" } : { stage: "count", afterTenant: after },
  };
}

async function findNext(
  call: DispatchContext,
  job: Job,
  work: Cancellation,
  at: Exclude<Position, { stage: "end" }>,
): Promise<Found> {
  switch (at.stage) {
    case "named": {
      const { events, cursor } = await namedEvents(call, work, at.cursor);
      return {
        batch: events,
        position: cursor === undefined ? { stage: "end" } : { stage: "named", cursor },
      };
    }
    case "first attempts": {
      const webhooks = await firstAttemptsOf(call, work, job.range);
      const busy = work.busy || webhooks.length > PAGE_SIZE;
      return { batch: eventsOf(webhooks.slice(0, PAGE_SIZE)), busy, position: { stage: "unsent" } };
    }
    case "unsent":
      return findUnsent(call, job, work, at);
    case "count":
      return countGone(call, job, work, at.afterTenant);
  }
}

/** Cancels the batch that the last step found, and finds the next. */
export async function cancelStep(call: DispatchContext, job: Job): Promise<Job> {
  const work = await runBatch(call, job, job.cancellation as Cancellation);
  const at = work.position ?? { stage: namesEvents(work) ? "named" : "first attempts" };
  if (at.stage !== "end")
    return {
      ...job,
      cancellation: { ...work, ...(await findNext(call, job, work, at)) },
      dueAt: call.clock.now(),
    };

  const next = { ...work, position: undefined, busy: undefined };
  if (!work.busy) return advance({ ...job, cancellation: next }, undefined, call.clock.now());
  const alreadySent = job.finishedAt === undefined ? 0 : work.alreadySent;
  return { ...job, cancellation: { ...next, alreadySent }, dueAt: call.clock.now() + AGAIN_AFTER_MS };
}
