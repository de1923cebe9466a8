import { createdAtOf, webhookKeyOf } from "../../../functions/model/ids.ts";
import { decodeItem } from "../../../functions/store/items.ts";
import { checkAttempt, isFinal } from "./attempts.ts";
import { checkFlow } from "./flow.ts";
import { checkJoined, checkNoneForgotten, checkTurn } from "./order.ts";
import { checkNotPaused } from "./pause.ts";
import { checkPayloadWrite } from "./payloads.ts";
import { checkPolledWrite, isPolled } from "./polling.ts";
import { checkRunnerIsDue, checkSender } from "./runner.ts";
import { Setting } from "./setting.ts";
import { checkCancelled, checkNotMadeAgain, checkNotStopped, noteStop } from "./stops.ts";
import {
  checkEventWrite,
  checkJobWrite,
  checkLeavesQueue,
  checkSubscriptionWrite,
  checkWebhookWrite,
} from "./writes.ts";

const decode = (item) => Object.assign(decodeItem(item), { v: Number(item.v.N) });

const tenantIdOf = ({ pk }) => pk.S.split("#")[1];

/** Keeps the record of what really happened, and checks each thing as it happens. */
export class Observer {
  /** The first broken rule. */
  violation = undefined;
  /** By `webhook_key`: the stored row, and every request made for it. */
  webhooks = new Map();
  /** As the table has them, by key. */
  storedSubscriptions = new Map();
  /** As the table has them, by subscription. `holder` is the Lambda that has the lease. */
  runners = new Map();
  /** As their owner knows them, by key. */
  subscriptions = new Map();
  /** What publishers sent and were told, by `event_id`. */
  events = new Map();
  /** The jobs of cancellations and erasures, by key. */
  stops = new Map();
  /** The webhooks of each ordering key at each subscription. */
  lines = new Map();
  pause = new Setting(0);
  formatVersion = new Setting(undefined);
  pings = [];
  /** Of every event that was ever stored, by id. */
  eventExpiry = new Map();
  setAside = new Set();
  /** Every request, by subscription. */
  requests = new Map();
  extras = { probes: 0, catchUps: 0 };
  storedTallies = 0;
  #byId = new Map();
  /** By tenant id and `event_id`. An id that is used again after its retention gets a new record. */
  #storedEvents = new Map();
  #acmeId = undefined;

  constructor(world) {
    this.world = world;
    world.observer = this;
  }

  get now() {
    return this.world.timeline.now;
  }

  require(holds, rule, what) {
    if (holds || this.violation) return;
    this.violation = { rule, what: typeof what === "function" ? what() : what };
    this.world.note(undefined, `BROKEN: ${rule}: ${this.violation.what}`);
  }

  /** The record of each webhook of the tenant under test. */
  ofTenant() {
    return [...this.webhooks.values()].filter(({ row }) => row.tenantKey === "acme");
  }

  /** The record of the tenant's latest event of this id. */
  storedEvent(id) {
    return this.#storedEvents.get(`${this.#acmeId} ${id}`);
  }

  #eventWritten(before, after, lambda) {
    if (after) this.eventExpiry.set(after.sk.S, Number(after.expiresAt.N));
    if (before?.plan) checkEventWrite(this, before, after, lambda);
    if (!after?.plan) return;
    const row = decode(after);
    const { sk: id, plan, type, occurredAt, references = [] } = row;
    const name = `${tenantIdOf(after)} ${id}`;
    if (!before || this.#storedEvents.get(name).row.occurredAt !== occurredAt) {
      const tenantKey = tenantIdOf(after) === this.#acmeId ? "acme" : undefined;
      const facts = { id, plan, type, reference: references[0], tenantKey };
      this.#storedEvents.set(name, { ...facts, storedAt: this.now, siblings: new Map(), markedAt: {} });
    }
    const event = Object.assign(this.#storedEvents.get(name), { row });
    for (const key in row.cancelled) event.markedAt[key] ??= this.now;
    const marks = row.erasedAt
      ? "erased"
      : Object.keys(row.cancelled ?? {}).map((key) => `stopped for ${key.slice(0, 8)}`);
    if (marks.length > 0) this.world.note(lambda, `stores ${id} ${marks}`);
  }

  /** Gives a new webhook its event's record, and its place among its siblings. */
  #join(webhook, item) {
    const { eventId, subscriptionKey } = item;
    const event = this.#storedEvents.get(`${tenantIdOf(item)} ${eventId.S}`);
    const siblings = event.siblings.get(subscriptionKey.S) ?? [];
    event.siblings.set(subscriptionKey.S, siblings);
    siblings.push(Object.assign(webhook, { event, siblings }));
    checkNotMadeAgain(this, webhook);
  }

  #webhookWritten(id, after, lambda) {
    if (!this.#byId.has(id)) {
      if (!after) return;
      const key = webhookKeyOf(id);
      const record = {
        id,
        key,
        createdAt: createdAtOf(id),
        storedAt: this.now,
        requests: [],
        madeBy: lambda,
      };
      this.#byId.set(id, record);
      this.webhooks.set(key, record);
      this.#join(record, after);
    }
    const webhook = this.#byId.get(id);
    const row = after && decode(after);
    if (this.world.trace) {
      const flags = ["held", "leaseUntil", "replayOf", "replayId", "superseded", "resolvedBy"].filter(
        (flag) => row?.[flag],
      );
      const due = row?.dueAt ? `due in ${row.dueAt - this.now} ms` : "";
      const slot = row?.order && `slot ${row.order.position} ${row.order.turn ?? "unblocked"}`;
      const state = row
        ? [row.eventId, row.status, row.failures, row.failureReason, due, ...flags, slot]
        : ["deleted"];
      this.world.note(lambda, `stores ${webhook.key.slice(0, 8)} ${state.filter(Boolean).join(" ")}`);
    }
    if (row?.held && !webhook.row?.held)
      webhook.heldAt = Math.min(lambda.startedAt, webhook.row?.dueAt ?? this.now);
    if (row && isPolled(this, row)) checkPolledWrite(this, webhook, row);
    else checkWebhookWrite(this, webhook, row, lambda);
    if (row?.leaseUntil !== webhook.row?.leaseUntil) webhook.leasedBy = lambda;
    // Format 1's timer for it is still to come, when all that has changed is that a replay has superseded it.
    webhook.hasOldTimer = row?.v === 1 || (webhook.row?.v === 1 && row?.superseded && !row.leaseUntil);
    if (row?.status === "failed") webhook.failedAt ??= this.now;
    if (row?.failureReason === "exhausted") webhook.wasExhausted = true;
    const isCancellation = row?.failureReason === "cancelled" && webhook.row?.failureReason !== "cancelled";
    if (row && isFinal(row) && (isCancellation || !webhook.endedAt))
      Object.assign(webhook, { endedAt: this.now, endedBy: lambda });
    if (lambda?.purpose === "resend" && row?.status === "on_queue") webhook.resentAt = this.now;
    const isNew = !webhook.row;
    Object.assign(webhook, { row: row ?? webhook.row, gone: !row, writtenAt: this.now });
    if (!row) return;
    if (isNew) checkJoined(this, webhook);
    if (webhook.line) checkNoneForgotten(this, webhook);
    if (!this.world.scenario.harsh) checkLeavesQueue(this, webhook);
    if (isCancellation) checkCancelled(this, webhook);
    const answeredAt = lambda.harmed ? 0 : (webhook.requests.at(-1)?.endedAt ?? 0);
    webhook.decidedAt = Math.min(Math.max(lambda.startedAt, answeredAt), this.now);
    checkRunnerIsDue(this, row.subscriptionKey, webhook.line ?? [webhook]);
  }

  #runnerWritten(key, after, lambda) {
    const [before, runner] = [this.runners.get(key), after ? decode(after) : {}];
    const { dueAt, lease, expected, announcedAt } = runner;
    runner.holder = lease && (lease.id === before?.lease?.id ? before.holder : lambda);
    this.runners.set(key, { ...runner, writtenAt: this.now, writerStartedAt: lambda?.startedAt });
    const ago = announcedAt && `announced ${this.now - announcedAt} ms ago`;
    this.world.note(
      lambda,
      `stores runner ${key.slice(0, 8)} ${lease ? "leased" : ""} due in ${dueAt - this.now} ms, ${expected?.length} expected, ${ago}`,
    );
    checkRunnerIsDue(this, key);
  }

  /** `lambda` is absent when time-to-live deletes an item. */
  written(before, after, lambda) {
    const { pk, sk, rev } = after ?? before ?? {};
    const repeated = rev && after && before?.rev?.S === rev.S;
    switch (pk?.S[0]) {
      case "W":
        return after?.movedTo || repeated ? undefined : this.#webhookWritten(sk.S, after, lambda);
      case "E":
        return this.#eventWritten(before, after, lambda);
      case "D":
        this.world.note(
          lambda,
          `stores the payload of ${sk.S} ${after ? `for ${after.expiresAt.N - this.now} ms` : "deleted"}`,
        );
        return after && checkPayloadWrite(this, after);
      case "T":
        if (pk.S === "T#acme") this.#acmeId = after.space.S;
        return;
      case "S": {
        if (!after) return;
        const stored = decode(after);
        const { status, deleted, url, health, load, outbox = stored.chores } = stored;
        this.world.note(
          lambda,
          `stores ${url} ${deleted ? "deleted" : status}${stored.pausedUntil ? " paused" : ""} ${outbox.map(({ kind }) => kind)} ${this.world.trace && JSON.stringify([health, load])}`,
        );
        checkSubscriptionWrite(this, this.storedSubscriptions.get(sk.S), stored, lambda);
        this.storedSubscriptions.set(sk.S, stored);
        return checkRunnerIsDue(this, sk.S);
      }
      case "Q":
        return this.#runnerWritten(sk.S, after, lambda);
      case "J":
        checkJobWrite(this, before, after);
        if (after?.kind.S === "cancel") noteStop(this, sk.S, decode(after), lambda);
        return this.world.note(
          lambda,
          `stores job ${after?.kind.S} ${sk.S} pass ${after?.pass.N} ${after?.dueAt ? "" : "done"}`,
        );
      case "N":
        return this.world.note(lambda, `${after ? "stores" : "removes"} the marker of ${sk.S}`);
      case "C":
        this.storedTallies++;
        return this.world.note(lambda, `stores tally ${sk.S} to ${after?.to.S} rows ${after?.rows.N}`);
    }
  }

  requested(request) {
    const { lambda, webhookKey, isPing, number, url, status, endedAt } = request;
    const name = isPing ? "ping" : `attempt ${number} of ${webhookKey.slice(0, 8)}`;
    this.world.note(lambda, `sends ${name} to ${url}: ${status ?? "no answer"} in ${endedAt - this.now} ms`);
    if (isPing) this.pings.push(request);
    const webhook = this.webhooks.get(webhookKey);
    this.require(webhook || isPing, "stored first", "A request went out for a webhook that is not stored");
    const subscriptionKey =
      webhook?.row.subscriptionKey ?? JSON.parse(request.body).event_data.subscription_key;
    Object.assign(request, { subscriptionKey, isTest: isPing && webhook !== undefined });
    if (!this.requests.has(subscriptionKey)) this.requests.set(subscriptionKey, []);
    if (webhook) checkAttempt(this, webhook, request);
    if (webhook) checkNotStopped(this, webhook, request);
    if (webhook) checkTurn(this, webhook, request);
    checkNotPaused(this, request);
    checkFlow(this, request);
    checkSender(this, request);
    webhook?.requests.push(request);
    this.requests.get(subscriptionKey).push(request);
  }

  logged(lambda, line) {
    if (!line.startsWith('{"log":"fault"')) return;
    this.world.note(lambda, line);
    if (this.world.isOutdated(lambda)) {
      lambda.harmed = true;
      return;
    }
    this.require(
      lambda.harmed && /"error":"(Unavailable|Error: The count did not catch up)/.test(line),
      "no faults",
      `A handler logged ${line}`,
    );
  }

  ended(lambda) {
    if (lambda.harmed) return;
    const leases = [...this.runners.values()].some(({ holder }) => holder === lambda);
    this.require(!leases, "no faults", "A healthy Lambda ended with a runner's lease");
    for (const { key, row, leasedBy, gone } of this.webhooks.values()) {
      const abandoned = leasedBy === lambda && row.leaseUntil !== undefined && !gone && !row.polled;
      this.require(!abandoned, "no faults", () => `A healthy Lambda ended with its lease on ${key} unused`);
    }
  }
}
