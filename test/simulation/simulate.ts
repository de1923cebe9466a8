import { once } from "../../functions/async/once.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../functions/model/time.ts";
import { WEBHOOK_STATUSES } from "../../functions/model/webhook.ts";
import { isFinal } from "./checks/attempts.ts";
import { checkAttemptLog } from "./checks/history.ts";
import { Observer } from "./checks/observer.ts";
import { checkNothingStuck, checkOutcome, checkSettings, RECOVERY_MS } from "./checks/outcome.ts";
import {
  checkOutstandingList,
  checkOutstandingStats,
  checkRecoverCounts,
  checkStandings,
} from "./checks/outstanding.ts";
import { checkPauseShown } from "./checks/pause.ts";
import { isCancelled, isLive } from "./checks/siblings.ts";
import { checkStopCounts } from "./checks/stops.ts";
import { consumeTheRest } from "./consumers.ts";
import { Desk } from "./desk.ts";
import { HAS_OLD_RELEASE, loadOldRelease } from "./world/old-release.ts";
import { loadProduct, MINIATURE } from "./world/product.ts";
import { World, warmUp } from "./world/world.ts";

const SOON_MS = 20 * MINUTE_MS;

/** Runners look again for hours after their last work, which only `forGood` waits for. */
async function comeToRest(world, { forGood = false } = {}) {
  const { timeline, observer } = world;
  // The runner of a deleted subscription may be due as late as the end of a hold.
  const giveUpAt = timeline.now + (forGood ? 8 : 1) * DAY_MS;
  const isOpen = ({ gone, row }) => !gone && !isFinal(row);
  const isBusy = () =>
    world.running.size > 0 ||
    world.nextDueAt() < (forGood ? Infinity : timeline.now + SOON_MS) ||
    [...observer.webhooks.values()].some(isOpen);
  // Twice, because the due index may be behind.
  for (let quiet = 0; quiet < 2; quiet = isBusy() ? 0 : quiet + 1) {
    if (timeline.now > giveUpAt) return observer.require(false, "nothing stuck", "Work never ends");
    const dueAt = world.nextDueAt();
    const idleMs = isBusy() && world.running.size === 0 && dueAt < giveUpAt ? dueAt - timeline.now : 0;
    await timeline.sleep(Math.max(idleMs, MINUTE_MS));
  }
}

async function readJobs(world, users) {
  const { observer } = world;
  if (users.recoveries.length > 0)
    checkRecoverCounts(observer, await world.request("GET", "/v1/jobs?tenant_key=acme"));
  for (const stop of observer.stops.values()) {
    // A job is kept for a week. A key that is not found is taken for a recover's, which needs its tenant.
    const mayBeGone = stop.finishedAt <= observer.now - 6 * DAY_MS;
    const { status, body } = await world.request(
      "GET",
      `/v1/jobs/${stop.key}${mayBeGone ? "?tenant_key=acme" : ""}`,
    );
    if (status !== 404 || !mayBeGone) checkStopCounts(observer, stop, body);
  }
}

async function readHistory(world, users) {
  const { observer, dice, timeline, scenario } = world;
  checkOutstandingList(observer, await users.outstanding());
  checkStandings(observer, await users.list({}));
  // Format 1's dead letters have only now been marked as recovered, and the index must show that.
  if (world.oldRelease) await timeline.sleep(scenario.indexLagMs);
  await users.list({
    status: dice.pick(WEBHOOK_STATUSES.slice(0, 2)),
    pageSize: 3,
    page: dice.between(1, 3),
  });
  checkOutstandingStats(observer, await users.stats({}));
  const webhook = dice.pick(observer.ofTenant().filter((one) => isLive(one, observer.now + MINUTE_MS)));
  if (!webhook || webhook.holds || webhook.row.polled) return;
  const answer = await world.request("GET", `/v1/webhooks/${webhook.key}/attempts?tenant_key=acme`);
  checkAttemptLog(observer, webhook, answer);
}

/** Commands under faults; then the faults stop and the endpoints recover, and all must end well by itself. */
async function story(world) {
  const { scenario, timeline, observer } = world;
  const users = new Desk(world);
  await users.createTenant("acme");
  await Promise.all(scenario.subscriptions.map((subscription) => users.subscribe(subscription)));

  world.faults = scenario.faults;
  const commands = [];
  for (const [index, command] of scenario.commands.entries()) {
    if (index === scenario.upgradeAt) world.upgrade();
    // Days of checks on a failing endpoint would be most of a run's time, so only a disabled one holds for that long.
    if (command.afterMs > DAY_MS) timeline.after(HOUR_MS, () => world.receivers.moods.clear());
    await timeline.sleep(command.afterMs);
    commands.push(users[command.do](command));
  }
  world.upgrade();
  await timeline.sleep(world.dice.pick([1000, MINUTE_MS, 10 * MINUTE_MS]));

  world.note(undefined, "faults stop");
  world.faults = {};
  await Promise.all(commands);
  world.receivers.moods.clear();
  await consumeTheRest(users);
  await timeline.sleep(RECOVERY_MS);
  checkNothingStuck(observer);
  if (observer.lines.size > 0) await users.list({});
  checkSettings(observer, await world.request("GET", "/v1/webhook-subscriptions?tenant_key=acme"));

  if (observer.pause.changes.length > 1) {
    checkPauseShown(observer, await world.request("GET", "/v1/tenants/acme"));
    await users.resumeTenant({ always: true });
  }
  for (const [which, { key }] of [...observer.subscriptions.values()].entries()) {
    const { status, deleted } = observer.storedSubscriptions.get(key);
    if (status === "DISABLED" && !deleted) await users.setStatus({ which, status: "ACTIVE" });
  }
  await comeToRest(world);
  checkOutcome(observer, users);
  await readHistory(world, users);
  await readJobs(world, users);
  // A poll subscription's runner never rests, since it watches the holds.
  const hasPolled = scenario.subscriptions.some(({ type }) => type === "poll");
  if (!hasPolled && world.dice.chance(0.2)) await comeToRest(world, { forGood: true });
}

function onDemand(load) {
  const warm = once(async () => warmUp(await load()));
  return async () => (await warm())();
}

const old = onDemand(loadOldRelease);

/** Returns a function that runs one scenario. `edits` change the product's text, to make a mutant. */
export function simulator(edits = []) {
  const [fullSize, miniature] = [edits, [...edits, ...MINIATURE]].map((all) =>
    onDemand(() => loadProduct(all)),
  );
  return async (scenario, { traced = false } = {}) => {
    const oldRelease = HAS_OLD_RELEASE && scenario.upgradeAt !== undefined ? await old() : undefined;
    const world = new World(await (scenario.miniature ? miniature() : fullSize()), scenario, oldRelease);
    const observer = new Observer(world);
    if (traced) world.trace = [];
    await world.timeline
      .play(story(world), () => observer.violation)
      .catch((error) => observer.require(false, "no faults", error.stack));
    const webhooks = [...observer.webhooks.values()];
    const counts = {
      ...world.struck,
      invocations: world.lambdas,
      webhooks: webhooks.length,
      attempts: webhooks.reduce((sum, { requests }) => sum + requests.length, 0),
      upgrades: Number(oldRelease !== undefined),
      cancelled: webhooks.filter(isCancelled).length,
      erased: [...observer.events.keys()].filter((id) => observer.storedEvent(id)?.erasedAt).length,
      pauses: observer.pause.changes.filter(({ value, confirmedAt }) => value && confirmedAt).length,
      recovered: webhooks.filter(({ row }) => row.resolvedBy).length,
      formatted: webhooks.filter(({ row }) => row.bodyVersion).length,
      ordered: webhooks.filter(({ line }) => line).length,
      polled: webhooks.filter(({ holds }) => holds).length,
      ...observer.extras,
      tallies: observer.storedTallies,
      throughSdk: Number(scenario.realSdk),
    };
    return { violation: observer.violation, counts, trace: world.trace, requests: world.network.requests };
  };
}
