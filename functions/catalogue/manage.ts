import { hash } from "node:crypto";
import { Unavailable } from "../aws/fault.ts";
import type { Content, EventType } from "../model/event-type.ts";
import { randomHex } from "../model/ids.ts";
import {
  discardContent,
  eventTypesAfter,
  markEnforcing,
  putContent,
  readEnforcing,
  readEventType,
  removeEventType,
  swapEventType,
  unmarkEnforcing,
} from "../store/event-types.ts";
import { audit, bestEffort } from "../telemetry/telemetry.ts";
import type { CatalogueContext } from "./context.ts";
import { forget } from "./memory.ts";

export type Draft = Pick<EventType, "name" | "description" | "deprecated" | "enforce"> & Content;

export interface Planned {
  result: "created" | "updated" | "unchanged";
  type: EventType;
}

const MAX_ROUNDS = 20;

export async function planEventType(call: CatalogueContext, draft: Draft): Promise<Planned> {
  const { name, description, deprecated, enforce, schema, example } = draft;
  const digest = hash("sha256", JSON.stringify([name, description, deprecated, enforce, schema, example]));
  const present = await readEventType(call.table, name);
  if (present?.digest === digest) return { result: "unchanged", type: present };
  const has = { hasSchema: schema !== undefined, hasExample: example !== undefined };
  return {
    result: present ? "updated" : "created",
    type: { name, description, deprecated, enforce, ...has, digest, updatedAt: call.clock.now() },
  };
}

/** Whoever enforces a type marks afterwards. So a type that this search misses spoils the unmarking, or follows it. */
async function unmarkIfNoneEnforced({ table }: CatalogueContext): Promise<void> {
  const rev = await readEnforcing(table);
  if (rev === undefined) return;
  for await (const type of eventTypesAfter(table, "", 20)) if (type.enforce) return;
  await unmarkEnforcing(table, rev);
}

/** Puts `next` in the place of whatever has the name, or with no `next` deletes it. Returns what was there. */
async function replace(
  call: CatalogueContext,
  name: string,
  next?: EventType,
): Promise<EventType | undefined> {
  const { table } = call;
  let old: EventType | undefined;
  for (let round = 0; ; round++) {
    if (round === MAX_ROUNDS) throw new Unavailable("An event type is being changed by too many writers");
    const present = await readEventType(table, name);
    // A delete that the SDK repeats fails its condition, though it worked the first time.
    if (!present && !next) break;
    old = present;
    if (
      next
        ? await swapEventType(table, { ...next, rev: old?.rev })
        : old && (await removeEventType(table, old))
    )
      break;
  }
  if (old?.contentId && old.contentId !== next?.contentId)
    await bestEffort(call, "discard content", discardContent(table, old.contentId));
  if (old?.enforce && !next?.enforce) await bestEffort(call, "stop enforcing", unmarkIfNoneEnforced(call));
  return old;
}

/** The content is written first, so that no type names one that is not there yet. */
export async function saveEventType(
  call: CatalogueContext,
  { result, type }: Planned,
  packed: Buffer,
): Promise<void> {
  if (result !== "unchanged") {
    const contentId = type.hasSchema || type.hasExample ? randomHex(24) : undefined;
    if (contentId) await putContent(call.table, contentId, packed);
    await replace(call, type.name, { ...type, contentId });
    audit(call, `event_type.${result}`, { event_type: type.name, enforce: type.enforce });
  }
  // Also for a repeat, since the first request may have died just before this.
  if (type.enforce) await markEnforcing(call.table);
  forget(call);
}

/** False if there is no such type. */
export async function deleteEventType(call: CatalogueContext, name: string): Promise<boolean> {
  const old = await replace(call, name);
  forget(call);
  if (old) audit(call, "event_type.deleted", { event_type: old.name });
  return old !== undefined;
}
