import { formatTime, MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import { isFinal } from "./checks/attempts.ts";
import { checkList, checkStats } from "./checks/history.ts";
import { Setting } from "./checks/setting.ts";
import { publishEvents } from "./publisher.ts";

const SUBSCRIPTIONS = "/v1/webhook-subscriptions";
export const ACME = "tenant_key=acme";

const turnOf = (item) => item?.order?.M.turn?.S;

/** The writes that `strikeAfter` can wait for. */
const WRITES = {
  slot: (before, { pk }) => !before && pk.S.startsWith("O#"),
  runner: (_before, { pk }) => pk.S.startsWith("Q#"),
  success: (before, { status }) => status?.S === "sent" && before?.status.S !== "sent",
  unblocking: (before, after) => turnOf(before) === "blocked" && turnOf(after) !== "blocked",
};

export const pick = (things, which) => things[which % things.length];

/** The platform and its tenant. Each command of a scenario is a method, and uses only the API. */
export class Users {
  /** Tenants whose creation was acknowledged, and which nobody has deleted since. */
  tenants = [];
  recoveries = [];
  /** For each Idempotency-Key of a replay, the Lambdas that served it. */
  replayRequests = [];
  #names = 0;

  constructor(world) {
    this.world = world;
    this.observer = world.observer;
  }

  /** Asks again after a 5xx, soon or much later, and may give up unless `always`. With `once` it gives up at once. */
  async insist(method, target, { lambdas = [], always = false, once = false, ...options } = {}) {
    const { dice, timeline } = this.world;
    for (;;) {
      const answer = await this.world.request(method, target, { ...options, lambdas });
      if (answer.status < 500 || once || (!always && dice.chance(0.2))) return answer;
      await timeline.sleep(
        dice.pick([10, SECOND_MS, SECOND_MS, 14 * SECOND_MS, 20 * SECOND_MS, 4 * MINUTE_MS]),
      );
    }
  }

  /** Nobody uses a new setting while the old release may still answer. */
  get isUpgraded() {
    return !this.world.oldRelease || this.world.upgradedAt < this.observer.now - MINUTE_MS;
  }

  #name(prefix) {
    return `${prefix}-${this.#names++}`;
  }

  #newUrl(mood) {
    const url = `https://receiver.test/${this.#name("hook")}`;
    this.world.receivers.moods.set(url, mood);
    return url;
  }

  subscription(which) {
    return pick([...this.observer.subscriptions.values()], which);
  }

  async createTenant(key) {
    await this.insist("PUT", `/v1/tenants/${key}`, { always: true });
    this.tenants.push(key);
  }

  async subscribe({
    mood,
    eventTypes,
    verify,
    retryPolicy,
    timeoutSeconds,
    rateLimit,
    next = undefined,
    type = undefined,
    ...newer
  }) {
    const { maxConcurrency, catchUp = true, ordered = false } = this.isUpgraded ? newer : {};
    const url = this.#newUrl(mood);
    const request = {
      always: true,
      headers: { "idempotency-key": url },
      body: {
        type,
        url: type ? undefined : url,
        description: type && url,
        verify,
        event_types: eventTypes,
        retry_policy: retryPolicy,
        timeout_seconds: timeoutSeconds,
        rate_limit: rateLimit,
        max_concurrency: maxConcurrency,
        catch_up: catchUp ? undefined : false,
        ordered: ordered || undefined,
      },
    };
    const ask = () => this.insist("POST", `${SUBSCRIPTIONS}?${ACME}`, request);
    // An impatient caller asks twice, and goes on with the first answer.
    const { status, body } = await Promise.race(this.world.dice.chance(0.2) ? [ask(), ask()] : [ask()]);
    // One whose creation was left half done for minutes is cleared away.
    if (status === 404 && this.world.scenario.harsh) return;
    const key = body.subscription_key;
    const stored = [...this.observer.storedSubscriptions.values()].filter(
      (other) => (other.url || other.description) === url,
    );
    this.observer.require(
      stored.length === 1,
      "once",
      `One Idempotency-Key made ${stored.length} subscriptions`,
    );
    this.observer.subscriptions.set(key, {
      key,
      retryPolicy,
      catchUp,
      createdAt: this.observer.now,
      limits: new Setting({ rateLimit, maxConcurrency }),
      url: new Setting(type ? "" : url),
      eventTypes: new Setting(eventTypes),
      status: new Setting("not disabled"),
      exists: new Setting(true),
      ordered: new Setting(ordered),
      format: new Setting("reknock"),
    });
    const which = this.observer.subscriptions.size - 1;
    if (next) await this[next]({ which, mood: "down", verify: true });
  }

  async change(subscription, setting, value, method, body) {
    const { observer } = this;
    const change = subscription[setting].ask(value, observer.now);
    const target = `${SUBSCRIPTIONS}/${subscription.key}?${ACME}`;
    const { status } = await this.insist(method, target, {
      body,
      lambdas: change.lambdas,
      purpose: "change",
    });
    change.overAt = observer.now;
    if (status < 300) change.confirmedAt = observer.now;
    const mayBeGone = subscription.exists.during(change.askedAt, observer.now).includes(false);
    observer.require(
      status !== 404 || mayBeGone,
      "nothing lost",
      `The subscription ${subscription.key} is gone`,
    );
  }

  setStatus({ which, status }) {
    return this.change(this.subscription(which), "status", status, "PATCH", { status });
  }

  setUrl({ which, mood, verify, whilePinging = false }) {
    const url = this.#newUrl(mood);
    return Promise.all([
      whilePinging && this.ping({ which }),
      this.change(this.subscription(which), "url", url, "PATCH", { url, verify }),
    ]);
  }

  setEventTypes({ which, eventTypes }) {
    return this.change(this.subscription(which), "eventTypes", eventTypes, "PATCH", {
      event_types: eventTypes,
    });
  }

  setLimits({ which, rateLimit, maxConcurrency }) {
    const body = { rate_limit: rateLimit ?? null, max_concurrency: maxConcurrency ?? null };
    return (
      this.isUpgraded &&
      this.change(this.subscription(which), "limits", { rateLimit, maxConcurrency }, "PATCH", body)
    );
  }

  setOrdered({ which, ordered }) {
    return this.isUpgraded && this.change(this.subscription(which), "ordered", ordered, "PATCH", { ordered });
  }

  unsubscribe({ which }) {
    return this.change(this.subscription(which), "exists", false, "DELETE", undefined);
  }

  ping({ which }) {
    return this.insist("POST", `${SUBSCRIPTIONS}/${this.subscription(which).key}/test?${ACME}`);
  }

  setMood({ which, mood }) {
    this.world.receivers.moods.set(this.subscription(which).url.changes.at(-1).value, mood);
  }

  /** An outage that catches a few events, and may not end cleanly. */
  async blip({ which, mood, forMs, keys }) {
    const publish = (count) => this.publish({ type: "payment.settled", via: "batch", count, keys });
    this.setMood({ which, mood });
    await Promise.all([publish(2), this.world.timeline.sleep(forMs)]);
    this.setMood({ which, mood: this.world.dice.pick(["healthy", "flaky"]) });
    await publish(1);
  }

  /** The events take the ordering keys in `keys` by turns. */
  publish({ type, via, count, reference = undefined, keys = [] }) {
    const fields = { type, reference: this.isUpgraded ? reference : undefined };
    const events = Array.from({ length: count }, (_, index) => ({
      id: this.#name("event"),
      ...fields,
      orderingKey: this.isUpgraded ? pick(keys, index) : undefined,
      sent: [],
    }));
    for (const event of events) this.observer.events.set(event.id, event);
    return publishEvents(this, events, via, 1);
  }

  publishAgain({ which, via, otherData }) {
    const event = pick([...this.observer.events.values()].reverse(), which);
    return event && publishEvents(this, [event], via, otherData ? 2 : 1);
  }

  resend({ which, times }) {
    const all = this.observer.ofTenant();
    const open = all.filter(({ row }) => !isFinal(row));
    const webhook = pick(open, which) ?? pick(all, which);
    const once = async () => {
      const wasFinal = isFinal(webhook.row);
      const { status } = await this.world.request("PUT", `/v1/webhooks/${webhook.key}/resend?${ACME}`, {
        purpose: "resend",
      });
      this.observer.require(
        !wasFinal || status >= 400,
        "final",
        `A resend of the final ${webhook.key} was accepted`,
      );
    };
    return webhook && Promise.all(Array.from({ length: times }, once));
  }

  async #replay(path) {
    const lambdas = [];
    this.replayRequests.push(lambdas);
    const options = { headers: { "idempotency-key": this.#name("replay") }, lambdas, purpose: "replay" };
    const ask = () => this.insist("POST", `${path}/replay?${ACME}`, options);
    const { observer, world } = this;
    const impatient = world.dice.chance(0.5) && world.timeline.sleep(world.dice.pick([0, 60])).then(ask);
    const { status, body, lambda } = await ask();
    for (const { webhook_key } of status === 201 ? (body.webhooks ?? [body]) : [])
      observer.require(observer.webhooks.has(webhook_key), "nothing lost", "A replay is not stored");
    if (!impatient || status !== 201 || lambda.harmed) return impatient;
    const [repeat] = await Promise.all([ask(), impatient]);
    const again = await ask();
    // A single webhook's answer has its payload, so it is made afresh each time.
    const keptOf = ({ body, text }) => body?.webhook_key ?? text;
    const same = keptOf(repeat) === keptOf(again) || repeat.status !== 201 || again.status !== 201;
    observer.require(same, "once", "The answer kept for an Idempotency-Key changed");
  }

  replayWebhook({ which }) {
    const webhook = pick(
      this.observer.ofTenant().filter(({ row }) => isFinal(row)),
      which,
    );
    return webhook && this.#replay(`/v1/webhooks/${webhook.key}`);
  }

  replayEvent({ which }) {
    const event = pick([...this.observer.events.values()], which);
    return event && this.#replay(`/v1/events/${event.id}`);
  }

  recover({ which, times }) {
    const dead = pick(
      this.observer.ofTenant().filter(({ row }) => row.status === "failed"),
      which,
    );
    const subscription =
      this.observer.subscriptions.get(dead?.row.subscriptionKey) ?? this.subscription(which);
    const once = async () => {
      const target = `${SUBSCRIPTIONS}/${subscription.key}/recover?${ACME}`;
      const { status, lambda } = await this.insist("POST", target, { body: { since: "2027-01-01" } });
      if (status === 202) this.recoveries.push({ subscription, askedAt: lambda.startedAt });
    };
    return Promise.all(Array.from({ length: times }, once));
  }

  async #read(path, { subscription, since, until }, more, check) {
    const times = [since, until].map((which) => pick(this.observer.ofTenant(), which)?.createdAt);
    const [after, before] = times[0] > times[1] ? times.reverse() : times;
    const fields = {
      subscription_key: this.subscription(subscription)?.key,
      created_after: after && formatTime(after),
      created_before: before && formatTime(before),
      ...more,
    };
    const query = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    let answer;
    // A second reading uses the tallies that the first has stored.
    for (let stored = -1, readings = 0; stored < this.observer.storedTallies && readings < 2; readings++) {
      stored = this.observer.storedTallies;
      answer = await this.world.request("GET", `${path}?${ACME}&${new URLSearchParams(query)}`);
      if (answer.status < 500) check(this.observer, query, answer);
    }
    return answer;
  }

  list({ status, type, page = 1, pageSize = 100, ...scope }) {
    return this.#read(
      "/v1/webhooks",
      scope,
      { status, event_type: type, page, page_size: pageSize },
      checkList,
    );
  }

  stats(scope) {
    return this.#read("/v1/stats", scope, {}, checkStats);
  }

  sweep({ horizonSeconds }) {
    return this.world.start("sweeper").invoke({ horizonSeconds });
  }

  /** A second tenant is deleted with work under way, and made again at once. */
  async remakeTenant() {
    const key = this.#name("tenant");
    const always = { always: true };
    const puts = await Promise.all([1, 2].map(() => this.insist("PUT", `/v1/tenants/${key}`, always)));
    this.observer.require(
      puts.some(({ status }) => status === 200),
      "once",
      `The tenant ${key} was made twice`,
    );
    const subscription = {
      url: this.#newUrl("flaky"),
      verify: false,
      retry_policy: [1, 200],
      timeout_seconds: 5,
    };
    await this.insist("POST", `${SUBSCRIPTIONS}?tenant_key=${key}`, { body: subscription });
    const event = { tenant_key: key, event_type: "payment.settled", event_data: 0 };
    const publishing = this.world.request("POST", "/v1/events", { body: event });
    await this.world.timeline.sleep(this.world.dice.pick([0, 30, 1000]));
    await this.insist("DELETE", `/v1/tenants/${key}`, always);
    await Promise.all([this.createTenant(key), publishing]);
  }

  async revokeToken() {
    const { observer, world } = this;
    const { status, body } = await this.insist("POST", "/v1/tenants/acme/tokens");
    if (status !== 201) return;
    await this.insist("DELETE", `/v1/tenants/acme/tokens/${body.token_id}`, { always: true });
    await world.timeline.sleep(35 * SECOND_MS);
    const used = await world.request("GET", SUBSCRIPTIONS, {
      headers: { authorization: `Bearer ${body.token}` },
    });
    observer.require(used.status !== 200, "current settings", "A revoked token works again");
  }

  outage({ service, forMs }) {
    this.world.network.downUntil[service] = this.observer.now + forMs;
  }

  #running(name) {
    return [...this.world.running].filter((lambda) => lambda.name === name);
  }

  crash({ name }) {
    for (const lambda of this.#running(name)) lambda.crash();
  }

  freeze({ name, forMs }) {
    for (const lambda of this.#running(name)) lambda.freeze(forMs);
  }

  /** Crashes the next Lambda to make such a write, or freezes it for `forMs`, before it hears the answer. */
  strikeAfter({ write, forMs }) {
    const spring = (lambda) => (forMs ? lambda.freeze(forMs) : lambda.crash());
    this.world.traps.push({ fits: WRITES[write], spring });
  }

  /** Two deployments, one after the other. Lambdas that are running keep their settings. */
  async pause({ forMs }) {
    const { world } = this;
    world.config = { ...world.config, paused: true };
    await world.timeline.sleep(forMs);
    world.config = { ...world.config, paused: false };
  }
}
