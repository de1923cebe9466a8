import {
  CREATE_ABANDONED_MS,
  type Notice,
  type OutboxEntry,
  type Subscription,
} from "../model/subscription.ts";
import { fieldsOf, type Item } from "./items.ts";

interface Format1Subscription
  extends Omit<Subscription, "tenantId" | "health" | "load" | "outbox" | "catchUp" | "version"> {
  space: string;
  health: { failingSince?: number; recoveredAt?: number; timeouts: number; warned?: true };
  chores: (Notice | { kind: "release" | "close"; id: string; at: number })[];
  nextPing?: { at: number };
  lane?: string;
  probedAt?: number;
  releaseKey?: string;
}

const SLOW_AFTER_TIMEOUTS = 3;

/** Format 1 had no runner. Its timer for a ping or a release now wakes one, which takes over from there. */
export function upgradeSubscription(item: Item): Subscription {
  const { space, health, chores, nextPing, lane, probedAt, releaseKey, ...fields } =
    fieldsOf<Format1Subscription>(item);
  const { status, statusChangedAt } = fields;
  const since = health.failingSince ?? (status === "ERROR" ? statusChangedAt : undefined);
  const outbox = chores.map(
    (entry): OutboxEntry =>
      entry.kind === "notice" ? entry : { ...entry, kind: entry.kind === "release" ? "wake" : "close" },
  );
  return {
    ...fields,
    tenantId: space,
    catchUp: true,
    version: "0",
    listBy: status === "PENDING" ? fields.createdAt + CREATE_ABANDONED_MS : undefined,
    health: {
      outage: since === undefined ? undefined : { since, webhooks: [], warned: health.warned },
      recoveredAt: health.recoveredAt,
      pings: status === "PENDING" ? "failing" : undefined,
    },
    load: { slowness: health.timeouts, slow: health.timeouts >= SLOW_AFTER_TIMEOUTS || undefined },
    heldSince: status === "ACTIVE" ? undefined : statusChangedAt,
    releasedAt: releaseKey ? statusChangedAt : undefined,
    outbox: nextPing ? [...outbox, { kind: "wake", id: "wake", at: nextPing.at }] : outbox,
  };
}
