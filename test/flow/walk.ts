import { expect } from "vitest";
import { Observer } from "../simulation/checks/observer.ts";
import { Users } from "../simulation/users.ts";
import { loadProduct } from "../simulation/world/product.ts";
import { START_AT } from "../simulation/world/timeline.ts";
import { World, warmUp } from "../simulation/world/world.ts";

// The deployed handlers at full size, on the simulation's virtual time with no faults, so that days take moments.
// Every rule of the simulation is checked on the way.

const warm = await warmUp(await loadProduct());
const SCENARIO = { harsh: false, skewMs: 0, indexLagMs: 200, retentionHours: 720 };

export const answering =
  (status, afterMs = 50) =>
  () => ({ status, afterMs });

/** Takes `capacity` requests at a time, and answers 503 to the rest. */
export function refusing(capacity, serviceMs) {
  let ends = [];
  return (_dice, { now }) => {
    ends = ends.filter((at) => at > now);
    if (ends.length >= capacity) return { status: 503, afterMs: 3 };
    ends.push(now + serviceMs);
    return { status: 200, afterMs: serviceMs };
  };
}

/** Takes `capacity` at a time and keeps the rest waiting. It works on a request even if the sender has given up. */
export function queueing(capacity, serviceMs) {
  const freeAt = Array(capacity).fill(0);
  return (_dice, { now }) => {
    const first = freeAt.indexOf(Math.min(...freeAt));
    freeAt[first] = Math.max(freeAt[first], now) + serviceMs;
    return { status: 200, afterMs: freeAt[first] - now };
  };
}

/** A token bucket that holds one second's worth. */
export function limiting(perSecond) {
  let [tokens, at] = [perSecond, 0];
  return (_dice, { now }) => {
    [tokens, at] = [Math.min(tokens + ((now - at) * perSecond) / 1000, perSecond), now];
    return { status: tokens >= 1 && tokens-- ? 200 : 429, afterMs: 20 };
  };
}

/** One subscription on default settings. `fields` may change them. */
async function addEndpoint(world, users, mood, fields = {}) {
  const { observer, timeline } = world;
  const type = `type${observer.subscriptions.size}`;
  await users.subscribe({
    mood,
    eventTypes: [`${type}.*`],
    verify: false,
    retryPolicy: "standard",
    ...fields,
  });
  const [key, subscription] = [...observer.subscriptions].at(-1);
  const which = observer.subscriptions.size - 1;
  const requests = () => observer.requests.get(key) ?? [];
  const rows = () =>
    observer
      .ofTenant()
      .map(({ row }) => row)
      .filter((row) => row.subscriptionKey === key);
  const endpoint = {
    setMood: (next) => world.receivers.moods.set(subscription.url.changes.at(-1).value, next),
    setLimits: (limits) => users.setLimits({ which, ...limits }),
    setStatus: (status) => users.setStatus({ which, status }),
    /** In batches, one after another. */
    async publish(count = 1, name = "made") {
      for (let left = count; left > 0; left -= 100)
        await users.publish({ type: `${type}.${name}`, via: "batch", count: Math.min(left, 100) });
    },
    /** Nobody waits for an answer before the next is published. */
    async stream({ everyMs, forMs }) {
      const publishing = [];
      for (let at = 0; at < forMs; at += everyMs) {
        publishing.push(endpoint.publish());
        await timeline.sleep(everyMs);
      }
      await Promise.all(publishing);
    },
    view: async () => (await world.request("GET", `/v1/webhook-subscriptions/${key}?tenant_key=acme`)).body,
    events: () => requests().filter(({ isPing }) => !isPing),
    pings: () => requests().filter(({ isPing }) => isPing),
    rows,
    count: (status) => rows().filter((row) => row.status === status).length,
    /** How long it takes until every webhook is final. */
    async drain() {
      const startedAt = timeline.now;
      while (endpoint.count("sent") + endpoint.count("failed") < rows().length) await timeline.sleep(1000);
      return timeline.now - startedAt;
    },
  };
  return endpoint;
}

/** Runs `story`, and fails if it or the product breaks a rule. */
export async function walk(story, { dice = 1 } = {}) {
  const world = new World(await warm(), { ...SCENARIO, dice });
  const observer = new Observer(world);
  const users = new Users(world);
  const { timeline } = world;
  timeline.maxSteps = Number.POSITIVE_INFINITY;
  const tools = {
    world,
    endpoint: (mood, fields) => addEndpoint(world, users, mood, fields),
    sleep: (ms) => timeline.sleep(ms),
    elapsed: () => timeline.now - START_AT,
    /** The types of the notices to the platform, in order, with a change's new status in place of its type. */
    notices: () =>
      [...world.dynamodb.table.items()]
        .filter(({ pk }) => pk.S.startsWith("E#platform"))
        .sort((a, b) => a.occurredAt.N - b.occurredAt.N)
        .map(
          ({ type, data }) => JSON.parse(Buffer.from(data.B, "base64")).status ?? type.S.split(".").at(-1),
        ),
  };
  await timeline.play(
    users.createTenant("acme").then(() => story(tools)),
    () => observer.violation,
  );
  expect(observer.violation).toBeUndefined();
}
