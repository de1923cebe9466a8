import { MINUTE_MS, SECOND_MS } from "../../functions/model/time.ts";
import { isFinal } from "./checks/attempts.ts";
import { checkHandedOut, isPolled } from "./checks/polling.ts";
import { ACME } from "./users.ts";

const HABITS = ["acknowledges", "acknowledges", "crashes", "releases", "dawdles"];

/** One poll, and what its consumer then does. */
async function consumeOnce(users, key, leaseSeconds, habit) {
  const { world, observer } = users;
  const target = (action) => `/v1/webhook-subscriptions/${key}/${action}?${ACME}`;
  const leaseMs = leaseSeconds * SECOND_MS;
  const { status, body, lambda } = await world.request("POST", target("poll"), {
    body: { max: world.dice.pick([1, 3, 10]), lease_seconds: leaseSeconds },
  });
  observer.require(status === 200 || status >= 500, "no faults", `A poll was answered ${status}`);
  if (status !== 200 || body.data.length === 0) return;
  const holds = body.data.map((polled) => checkHandedOut(observer, polled, lambda, leaseMs));
  if (habit === "crashes") return;
  await world.timeline.sleep(world.dice.between(0, habit === "dawdles" ? 2 * leaseMs : 300));

  const keys = { webhook_keys: body.data.map(({ webhook_key }) => webhook_key) };
  const lambdas = [];
  for (const hold of holds)
    Object.assign(hold, habit === "releases" ? { releases: lambdas } : { acknowledged: true });
  if (habit === "releases") return world.request("POST", target("release"), { body: keys, lambdas });
  const answer = await users.insist("POST", target("ack"), { body: keys });
  const isTaken = keys.webhook_keys.every((one) => isFinal(observer.webhooks.get(one).row));
  observer.require(answer.status >= 500 || isTaken, "final", `An ack was answered ${answer.status} in vain`);
}

/** Consumers that share a poll subscription, and are not to be relied on. */
export function consume(users, { which, consumers, polls, leaseSeconds, habits = HABITS }) {
  const { dice, timeline } = users.world;
  const { key } = users.subscription(which);
  const consumer = async () => {
    for (let poll = 0; poll < polls; poll++) {
      await consumeOnce(users, key, leaseSeconds, dice.pick(habits));
      await timeline.sleep(dice.pick([0, 100, 2 * SECOND_MS]));
    }
  };
  return Promise.all(Array.from({ length: consumers }, consumer));
}

/** Once the faults have stopped, one reliable consumer must be given all that is left. */
export async function consumeTheRest(users) {
  const { observer, world } = users;
  const giveUpAt = observer.now + 30 * MINUTE_MS;
  for (;;) {
    const left = observer.ofTenant().find(({ row }) => isPolled(observer, row) && !isFinal(row));
    if (!left) return;
    if (observer.now > giveUpAt) return observer.require(false, "nothing stuck", `No poll gives ${left.key}`);
    await consumeOnce(users, left.row.subscriptionKey, 60, "acknowledges");
    await world.timeline.sleep(20 * SECOND_MS);
  }
}
