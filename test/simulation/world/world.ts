import { HOUR_MS, MINUTE_MS } from "../../../functions/model/time.ts";
import { gatewayEvent } from "../../../local/gateway.ts";
import { Secrets } from "../../../local/stand-ins/secrets.ts";
import { Dice } from "./dice.ts";
import { DynamoDb } from "./dynamodb.ts";
import { ADMIN_TOKEN, Lambda } from "./lambda.ts";
import { Network } from "./network.ts";
import { Queues, queueArn, queueUrl } from "./queues.ts";
import { Receivers } from "./receivers.ts";
import { SDK_CONFIG } from "./sdk.ts";
import { START_AT, Timeline } from "./timeline.ts";

const SWEEP_EVERY_MS = 5 * MINUTE_MS;
const DEPLOYMENT_MS = MINUTE_MS / 2;

const ENV = {
  REKNOCK_INSTANCE: "simulated",
  REKNOCK_TABLE: "simulated",
  REKNOCK_TIMERS_QUEUE_URL: queueUrl("timers"),
  REKNOCK_TIMERS_QUEUE_ARN: queueArn("timers"),
  REKNOCK_BULK_QUEUE_URL: queueUrl("bulk"),
  REKNOCK_BULK_QUEUE_ARN: queueArn("bulk"),
  REKNOCK_INGEST_DEAD_LETTER_QUEUE_URL: queueUrl("refused"),
  REKNOCK_SCHEDULE_GROUP: "simulated",
  REKNOCK_SCHEDULER_ROLE_ARN: "arn:aws:iam::000000000000:role/simulated",
  REKNOCK_ADMIN_TOKEN_SECRET: "admin-token",
  REKNOCK_ENCRYPTION_KEY_SECRET: "encryption-key",
  REKNOCK_SETTINGS: "{}",
};

const secrets = new Secrets({ now: () => START_AT });
secrets.put(ENV.REKNOCK_ADMIN_TOKEN_SECRET, "an-earlier-token");
secrets.put(ENV.REKNOCK_ADMIN_TOKEN_SECRET, ADMIN_TOKEN);
secrets.put(ENV.REKNOCK_ENCRYPTION_KEY_SECRET, "simulated-encryption-key");

/** Returns a function that gives a run what a warm Lambda has at hand. */
export async function warmUp(product) {
  const runtime = product.createRuntime({ env: ENV, aws: () => SDK_CONFIG });
  const client = { send: async ({ input }) => ({ SecretString: secrets.get(input).SecretString }) };
  const clock = { now: () => 0 };
  const adminTokens = new product.AdminTokens(client, ENV.REKNOCK_ADMIN_TOKEN_SECRET, clock);
  product.beginRun(new Dice(0), new Timeline());
  await adminTokens.accepts(ADMIN_TOKEN);
  const [sqs, scheduler] = await Promise.all([runtime.aws.sqs(), runtime.aws.scheduler()]);
  return async () => {
    // A keyring remembers what it has opened, so one that was shared would change the order of a later run.
    const keyring = new product.Keyring(client, ENV.REKNOCK_ENCRYPTION_KEY_SECRET, clock);
    await keyring.seal("", "");
    return { product, base: { runtime, keyring, adminTokens, sqs, scheduler } };
  };
}

/** AWS and the endpoints, around the real handlers. `observer` hears of all that happens. */
export class World {
  timeline = new Timeline();
  /** The chance of each fault, by name. */
  faults = {};
  /** How often each has struck. */
  struck = {};
  lambdas = 0;
  running = new Set();
  observer = undefined;
  /** Set it to an array to have the run's story told. */
  trace = undefined;
  upgradedAt = Number.POSITIVE_INFINITY;
  /** Each is sprung once, on the Lambda of the next write that fits it. */
  traps = [];
  #propagatedAt = new Map();
  #idleProcesses = [];

  /** With `oldRelease`, that is what runs until `upgrade` is called. */
  constructor(release, scenario, oldRelease = undefined) {
    const { product, base } = release;
    Object.assign(this, { release, oldRelease, product, scenario, skewMs: scenario.skewMs });
    oldRelease?.product.beginRun(new Dice(scenario.dice + 1), this.timeline);
    this.dice = new Dice(scenario.dice);
    product.beginRun(new Dice(~scenario.dice), this.timeline);
    this.config = {
      ...base.runtime.config,
      retentionDays: scenario.retentionHours / 24,
      payloadRetentionDays: scenario.payloadHours && scenario.payloadHours / 24,
    };
    this.network = new Network(this);
    this.receivers = new Receivers(this);
    this.queues = new Queues(this);
    this.dynamodb = new DynamoDb({
      propagate: (entry, change) => this.#propagate(entry, change),
      portion: (count) =>
        count > 1 && this.strikes("partialBatch") ? this.dice.between(1, count - 1) : count,
      onWrite: (before, after) => {
        this.observer.written(before, after, this.network.caller);
        const trap = this.traps.findIndex(({ fits }) => after && fits(before, after));
        if (trap >= 0) this.traps.splice(trap, 1)[0].spring(this.network.caller);
        if (after?.ttl && after.ttl.N !== before?.ttl?.N) this.#expireLater(after);
      },
    });
    this.services = {
      dynamodb: this.dynamodb,
      sqs: this.queues,
      scheduler: this.queues,
      secrets: { GetSecretValue: (input) => ({ SecretString: secrets.get(input).SecretString }) },
    };
    this.#sweepLater(this.dice.between(0, SWEEP_EVERY_MS));
  }

  strikes(fault, weight = 1) {
    if (!this.dice.chance(this.faults[fault] * weight)) return false;
    this.struck[fault] = (this.struck[fault] ?? 0) + 1;
    return true;
  }

  note(lambda, text) {
    const seconds = ((this.timeline.now - START_AT) / 1000).toFixed(3).padStart(10);
    this.trace?.push(`${seconds} ${(lambda ? `${lambda.name}#${lambda.number}` : "").padEnd(11)} ${text}`);
  }

  upgrade() {
    this.upgradedAt = Math.min(this.upgradedAt, this.timeline.now);
  }

  /** During a deployment either release may get an invocation. */
  pickRelease() {
    const ageMs = this.timeline.now - this.upgradedAt;
    if (!this.oldRelease || ageMs > DEPLOYMENT_MS) return this.release;
    return ageMs < 0 || this.dice.chance(0.5) ? this.oldRelease : this.release;
  }

  /** A process serves one invocation at a time, and what it keeps in memory is lost when it is recycled. */
  takeProcess({ name, release }) {
    const fits = (one) => one.name === name && one.deployed === this.config && one.code === release;
    const index = this.#idleProcesses.findLastIndex(fits);
    const [warm] = index < 0 ? [] : this.#idleProcesses.splice(index, 1);
    const cold = this.dice.chance(0.1);
    const process =
      warm && !cold ? warm : { name, deployed: this.config, code: release, config: { ...this.config } };
    return Object.assign(process, { cold, release: () => this.#idleProcesses.push(process) });
  }

  start(name, purpose = undefined) {
    return new Lambda(this, name, purpose);
  }

  /** One request through the gateway. A Lambda that died is a 502. */
  async request(method, target, { body = undefined, headers = {}, purpose = undefined, lambdas = [] } = {}) {
    const lambda = this.start("api", purpose);
    lambdas.push(lambda);
    const text = typeof body === "object" ? JSON.stringify(body) : (body ?? "");
    this.note(lambda, `${method} ${target} ${text}`);
    const event = gatewayEvent({
      method,
      target,
      headers: { authorization: `Bearer ${ADMIN_TOKEN}`, "content-type": "application/json", ...headers },
      body: Buffer.from(text),
    });
    const response = await lambda.invoke(event);
    const status = response?.statusCode ?? 502;
    this.note(lambda, `answers ${status}`);
    const excused =
      status < 500 || (lambda.harmed && status !== 500) || this.config.paused || this.isOutdated(lambda);
    this.observer.require(excused, "no faults", () => `${method} ${target} answered ${response?.body}`);
    return { status, lambda, text: response?.body, body: response?.body && JSON.parse(response.body) };
  }

  /** The old release refuses what the new one has written. */
  isOutdated(lambda) {
    return lambda.isOld && this.upgradedAt <= this.timeline.now;
  }

  /** When the first open work in the table is due. */
  nextDueAt() {
    let dueAt = Number.POSITIVE_INFINITY;
    for (const item of this.dynamodb.indexes.due.items()) {
      // A failing subscription has its rank in `dueAt`.
      const at = item.due_pk.S.startsWith("failing") ? item.held : item.dueAt;
      dueAt = Math.min(dueAt, Number(at?.N ?? dueAt));
    }
    return dueAt;
  }

  /** A sweep that would find nothing is left out, or an idle day would cost more than all the rest of a run. */
  #sweepLater(delayMs) {
    this.timeline.after(delayMs, () => {
      if (this.nextDueAt() <= this.timeline.now + this.skewMs) this.start("sweeper").invoke({});
      this.#sweepLater(SWEEP_EVERY_MS);
    });
  }

  /** The changes to one entry arrive in order, and those to different entries in any. */
  #propagate(entry, change) {
    const { indexLagMs } = this.scenario;
    if (indexLagMs === 0) return change();
    const at = Math.max(
      this.timeline.now + this.dice.between(0, indexLagMs),
      this.#propagatedAt.get(entry) ?? 0,
    );
    this.#propagatedAt.set(entry, at);
    this.timeline.at(at, change);
  }

  /** Time-to-live deletes at once, or long after. */
  #expireLater(item) {
    this.timeline.at(Number(item.ttl.N) * 1000 + this.dice.pick([1000, HOUR_MS, 48 * HOUR_MS]), () => {
      if (this.dynamodb.find(item)?.ttl?.N === item.ttl.N) this.dynamodb.write(item, undefined);
    });
  }
}
