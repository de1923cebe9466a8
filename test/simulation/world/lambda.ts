import { sendDirectly, sendThroughSdk } from "./sdk.ts";

export const ADMIN_TOKEN = "simulated-admin-token";

/** Delays up to this are everyday weather, and excuse nothing. */
const HARMLESS_DELAY_MS = 2000;
const EXPECTED_ERROR = /^(ConditionalCheckFailed|Conflict|ResourceNotFound)Exception$/;

/** One invocation of a handler, in a process of its own with its own clock. */
export class Lambda {
  dead = false;
  /** A fault of ours hit it: it crashed, froze, was held up, or had an AWS call fail for good. */
  harmed = false;
  #delayMs = 0;
  #frozenUntil = 0;
  #end = (_result) => {};

  /** `purpose` says, for the checks, what a person asked of it. */
  constructor(world, name, purpose) {
    const { dice, timeline, skewMs } = world;
    Object.assign(this, { world, name, purpose, number: world.lambdas++, startedAt: timeline.now });
    const aheadMs = dice.pick([-0.5, 0, 0.5]) * skewMs;
    this.clock = { now: () => timeline.now + aheadMs, sleep: (ms, signal) => this.#sleep(ms, signal) };
    this.release = world.pickRelease();
  }

  /** It runs the code of the release before this one. */
  get isOld() {
    return this.release !== this.world.release;
  }

  #sleep(ms, signal) {
    return new Promise((resolve) => {
      this.world.timeline.after(ms, () => signal?.aborted || this.resume(resolve));
      signal?.addEventListener("abort", resolve);
    });
  }

  holdUp(delayMs) {
    this.#delayMs += delayMs;
    if (this.#delayMs > HARMLESS_DELAY_MS) this.harmed = true;
  }

  crash() {
    this.harmed = true;
    this.#end(undefined);
    this.dead = true;
  }

  /** Lambda would end it at its timeout. Here it wakes even after that, as a suspended local process does. */
  freeze(forMs = undefined) {
    const { dice, timeline } = this.world;
    this.harmed = true;
    this.#frozenUntil = timeline.now + (forMs ?? dice.between(4000, dice.pick([28_000, 44_000, 120_000])));
  }

  /** Hands it something that it was waiting for. */
  resume(proceed) {
    const { timeline } = this.world;
    if (this.dead) return;
    if (timeline.now < this.#frozenUntil) timeline.at(this.#frozenUntil, () => this.resume(proceed));
    else proceed();
  }

  #client(service, real) {
    const { network, timeline, scenario } = this.world;
    const open = (operation) => network.open(this, service, operation);
    return {
      send: (command) =>
        (scenario.realSdk && !this.isOld
          ? sendThroughSdk(open, command, real, timeline)
          : sendDirectly(open, command)
        ).catch((error) => {
          if (!EXPECTED_ERROR.test(error.name)) this.harmed = true;
          throw error;
        }),
    };
  }

  #runtime() {
    const { world, clock } = this;
    const { product, base } = this.release;
    const { config } = this.process;
    const lazy = (service) => async () => ({
      ...base[service],
      client: this.#client(service, base[service].client),
    });
    const secrets = this.#client("secrets", base.runtime.aws.secrets);
    return {
      ...base.runtime,
      config,
      clock,
      aws: {
        ...base.runtime.aws,
        dynamodb: this.#client("dynamodb", base.runtime.aws.dynamodb),
        secrets,
        sqs: lazy("sqs"),
        scheduler: lazy("scheduler"),
      },
      sender: { send: (request) => world.receivers.exchange(this, request) },
      adminTokens: base.adminTokens,
      keyring: this.process.cold
        ? new product.Keyring(secrets, config.env.REKNOCK_ENCRYPTION_KEY_SECRET, clock)
        : base.keyring,
      writeLog: (line) => world.observer.logged(this, line),
    };
  }

  /** Resolves to the handler's result, or to undefined if it threw, crashed or ran out of time. */
  invoke(event) {
    const { timeline, observer } = this.world;
    const { product } = this.release;
    this.process = this.world.takeProcess(this);
    const timeoutMs = product.TIMEOUT_SECONDS[this.name] * 1000;
    const handler = product[`${this.name}Handler`](this.#runtime());
    return new Promise((resolve) => {
      this.#end = (result) => {
        if (this.endedAt !== undefined) return;
        this.endedAt = timeline.now;
        this.world.running.delete(this);
        if (!this.harmed) this.process.release();
        observer.ended(this);
        resolve(result);
      };
      this.world.running.add(this);
      timeline.after(timeoutMs, () => {
        if (this.endedAt !== undefined) return;
        observer.require(this.harmed, "no faults", "A handler ran out of time by itself");
        if (this.#frozenUntil === 0) this.crash();
        resolve(undefined);
      });
      handler(event, { getRemainingTimeInMillis: () => timeoutMs }).then(this.#end, () =>
        this.#end(undefined),
      );
    });
  }
}
