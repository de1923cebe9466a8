import { createdAtOf } from "../model/ids.ts";
import type { Attempt } from "../model/outcome.ts";
import { isOutstanding } from "../model/outstanding.ts";
import {
  type FailureReason,
  type Idle,
  idleStateOf,
  isBlocked,
  isCancelled,
  isQueuedSinceCreation,
  MAX_HOLD_MS,
  skipsQueue,
  statusOf,
  type Webhook,
  type WebhookState,
  type WebhookStatus,
} from "../model/webhook.ts";
import { fieldsOf, type Item } from "./items.ts";
import { duePartition, type Key, keys, unsentPartition } from "./keys.ts";
import { type UnsentGroup, unsentKey } from "./unsent.ts";

/*
 * How a webhook's state is stored, and so who will find it:
 *
 *                                     state index   due index
 *   first attempt, inside a request   -             swept, at the lease's end
 *   ... of a replay                   waiting       the same
 *   ... in a marked minute            -             -   (the minute's marker is swept)
 *   queued since its creation         held          -   (its id tells when its hold ends)
 *   queued later                      held          the endpoint's own, at the hold's end
 *   ... behind another of its key     blocked       as either of those
 *   retrying                          waiting       the endpoint's own, at the retry's time
 *   leased to a consumer              waiting       the endpoint's own, at the lease's end, where polls look
 *   dead letter                       failed        swept, until it has been reported
 *   ... that a sibling has resolved   recovered     the same
 *   cancelled                         cancelled     the same
 *   sent                              -             the same
 *
 * A lease on a waiting webhook changes no index key, which saves write units. A ping that a person asked for is
 * never held, unless it is for a poll, so it waits in the swept shards. Format 1 kept every open webhook there,
 * under the same attribute names. Such a row is read like any other, and moves to its endpoint's runner when it is
 * next written.
 */
interface StateFields {
  status: WebhookStatus;
  dueAt?: number;
  leaseUntil?: number;
  /** In its first attempt, which began when it was created. */
  fresh?: true;
  /** In its endpoint's queue. */
  held?: true;
  /** The attempt under way began as a retry, or as an extra attempt ahead of one. */
  retrying?: true;
  notBefore?: number;
  success?: Attempt;
  failureReason?: FailureReason;
  failedAt?: number;
  /** On every dead letter but those of format 1. */
  checked?: true;
}

type WebhookItem = Omit<Webhook, "tenantId" | "id" | "state"> & StateFields;

function stateFields(webhook: Webhook): Omit<StateFields, "status"> {
  const { state } = webhook;
  if (state.kind === "sent")
    return { success: state.attempt, dueAt: state.reported ? undefined : state.attempt.startedAt };
  if (state.kind === "failed") {
    return {
      failureReason: state.reason,
      failedAt: state.at,
      dueAt: state.reported ? undefined : state.at,
      checked: webhook.unchecked ? undefined : true,
    };
  }
  const leaseUntil = state.kind === "sending" ? state.leaseUntil : undefined;
  const idle = state.kind === "sending" ? state.from : state;
  if (idle.kind === "new") return { leaseUntil, fresh: true, dueAt: idle.marked ? undefined : leaseUntil };
  if (idle.kind === "retrying") {
    return {
      leaseUntil,
      retrying: leaseUntil ? true : undefined,
      dueAt: idle.retryAt,
      notBefore: idle.notBefore,
    };
  }
  if (skipsQueue(webhook)) return { leaseUntil, dueAt: idle.since };
  return {
    leaseUntil,
    held: true,
    dueAt: isQueuedSinceCreation(webhook) ? undefined : idle.since + MAX_HOLD_MS,
  };
}

/** A webhook that succeeds at once never enters the state index, so a healthy one pays nothing for it. */
function groupOf(webhook: Webhook, { fresh, held }: Partial<StateFields>): UnsentGroup | undefined {
  const { state, resolvedBy, madeBy } = webhook;
  if (state.kind === "sent" || (fresh && madeBy !== "replay")) return undefined;
  if (state.kind !== "failed") return held ? (isBlocked(webhook) ? "blocked" : "held") : "waiting";
  return resolvedBy ? "recovered" : isCancelled(webhook) ? "cancelled" : "failed";
}

/** Whether its endpoint's runner is responsible for it. If not, it is final or has a timer of its own. */
export function belongsToRunner(webhook: Webhook): boolean {
  const idle = idleStateOf(webhook);
  return idle !== undefined && idle.kind !== "new" && !skipsQueue(webhook);
}

export function toItem(webhook: Webhook): Key {
  const { tenantId, id, state, unchecked, ...facts } = webhook;
  const fields = stateFields(webhook);
  const group = groupOf(webhook, fields);
  const own = unsentPartition(tenantId, webhook.subscriptionKey, id);
  return Object.assign(facts, fields, keys.webhook(tenantId, id), {
    status: statusOf(webhook),
    due_pk: fields.dueAt === undefined ? undefined : belongsToRunner(webhook) ? own : duePartition(id),
    state_pk: group && own,
    state_sk: group && unsentKey(group, id, unchecked ? undefined : isOutstanding(webhook)),
  });
}

function idleState(id: string, { status, fresh, held, retrying, dueAt, notBefore }: StateFields): Idle {
  // Never `marked`: the marker may be gone by the time of another lease.
  if (fresh) return { kind: "new" };
  if (dueAt === undefined) return { kind: "queued", since: createdAtOf(id) };
  if (retrying || status === "pending_shipment") return { kind: "retrying", retryAt: dueAt, notBefore };
  return { kind: "queued", since: held ? dueAt - MAX_HOLD_MS : dueAt };
}

function stateOf(id: string, fields: StateFields): WebhookState {
  const { success, failureReason, failedAt = 0, dueAt, leaseUntil } = fields;
  if (success) return { kind: "sent", attempt: success, reported: dueAt === undefined };
  if (failureReason)
    return { kind: "failed", reason: failureReason, at: failedAt, reported: dueAt === undefined };
  const idle = idleState(id, fields);
  return leaseUntil === undefined ? idle : { kind: "sending", leaseUntil, from: idle };
}

export function fromItem(item: Item, tenantId: string): Webhook {
  // `lane` and `slotted` are format 1's, and mean nothing now.
  const fields = fieldsOf<WebhookItem & { lane?: string; slotted?: true }>(item);
  const { status, dueAt, leaseUntil, fresh, held, retrying, notBefore, ...rest } = fields;
  const { success, failureReason, failedAt, checked, lane, slotted, ...facts } = rest;
  if (failureReason && !checked) facts.unchecked = true;
  return Object.assign(facts, { tenantId, id: item.sk, state: stateOf(item.sk, fields) });
}
