import type { Tasks } from "../../async/tasks.ts";
import { together } from "../../async/together.ts";
import { openForRequests } from "../../endpoints/credentials.ts";
import { formatOf } from "../../endpoints/formats.ts";
import { changeHealth } from "../../endpoints/health.ts";
import type { RequestCredentials } from "../../model/credentials.ts";
import { holdsQueue } from "../../model/flow.ts";
import type { FormatVersion } from "../../model/format/format.ts";
import type { Runner } from "../../model/runner.ts";
import type { Subscription } from "../../model/subscription.ts";
import type { DispatchContext } from "../context.ts";
import { Backlog } from "./backlog.ts";
import { CatchUpScan } from "./catch-up.ts";
import { Gate, type Resources } from "./gate.ts";
import { Line } from "./line.ts";

/** A runner whose lease has been taken, and what was read with it. */
export interface Start {
  runner: Runner;
  subscription: Subscription;
  credentials: RequestCredentials;
  format: FormatVersion;
  resources: Resources;
}

/** What the parts of a step share. */
export class StepState {
  readonly resources: Resources;
  readonly backlog: Backlog;
  readonly catchUp: CatchUpScan;
  readonly gate: Gate;
  readonly line: Line;
  /** At most half a second old. The three always belong together. */
  subscription: Subscription;
  credentials: RequestCredentials;
  format: FormatVersion;
  probed: Runner["probed"];
  expiry: Runner["expiry"];
  /** The step is to claim nothing more. */
  isClosing = false;
  /** The step has given up its lease, and is only waiting for its last requests. */
  handedOver = false;
  /** The subscription has been deleted. */
  isGone = false;
  private latest: Subscription;

  constructor(
    readonly call: DispatchContext,
    tasks: Tasks,
    { runner, subscription, credentials, format, resources }: Start,
  ) {
    this.resources = resources;
    this.subscription = this.latest = subscription;
    this.credentials = credentials;
    this.format = format;
    this.probed = runner.probed;
    this.expiry = runner.expiry;
    this.gate = new Gate(call.clock, resources, subscription, runner);
    this.line = new Line(this.gate, () => tasks.wake());
    this.catchUp = new CatchUpScan(call.table, runner.catchUp);
    this.catchUp.follow(subscription, call.clock.now());
    this.backlog = new Backlog(call, subscription);
    this.backlog.holdQueue(this.isHeld);
    this.backlog.hear(runner);
  }

  get isHeld(): boolean {
    return this.call.config.paused || holdsQueue(this.subscription);
  }

  async change(change: (subscription: Subscription) => Subscription): Promise<void> {
    await this.follow(await changeHealth(this.call, this.subscription, change));
  }

  /** A format changes without its subscriptions. */
  async followFormat(): Promise<void> {
    const { call, subscription } = this;
    const format = await formatOf(call, subscription, { fresh: true });
    if (this.subscription.format === subscription.format) this.format = format;
  }

  /** Takes in a newer reading of the subscription, which is undefined if it has been deleted. */
  async follow(subscription: Subscription | undefined): Promise<void> {
    if (!subscription) this.isGone = true;
    if (!subscription || subscription.rev === this.latest.rev) return;
    this.latest = subscription;
    if (
      subscription.sealed !== this.subscription.sealed ||
      subscription.format !== this.subscription.format
    ) {
      const [credentials, format] = await together([
        openForRequests(this.call, subscription),
        formatOf(this.call, subscription, { fresh: true }),
      ]);
      if (this.latest !== subscription) return;
      this.credentials = credentials;
      this.format = format;
    }
    this.subscription = subscription;
    this.gate.follow(subscription);
    this.catchUp.follow(subscription, this.call.clock.now());
    this.backlog.holdQueue(this.isHeld);
  }
}
