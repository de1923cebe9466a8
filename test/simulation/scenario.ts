import fc from "fast-check";
import { aimedAt, ROUND } from "./aimed/index.ts";
import { MOOD_NAMES } from "./world/receivers.ts";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

/** Faults that lose or delay nothing, so that a run with only these is also held to being on time. */
export const MILD_FAULTS = { doubledMessage: 0.3, earlyMessage: 0.3, partialBatch: 0.3 };
const HARSH_FAULTS = {
  crashBefore: 0.04,
  crashAfter: 0.04,
  throttle: 0.12,
  lostAnswer: 0.15,
  lateWrite: 0.08,
  slowCall: 0.2,
  freeze: 0.04,
  partialSend: 0.2,
  lostMessage: 0.4,
  lateMessage: 0.3,
};
export const FAULT_NAMES = Object.keys({ ...MILD_FAULTS, ...HARSH_FAULTS });

const oneOf = (...values) => fc.constantFrom(...values);
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const rarely = (oneIn) => fc.nat(oneIn - 1).map((number) => number === oneIn - 1);

/** Each run has its own mix of faults, with many left out: some bugs need one fault often and another never. */
const chancesOf = (faults) =>
  fc.record(
    Object.fromEntries(Object.entries(faults).map(([name, most]) => [name, oneOf(0, 0, most / 4, most)])),
  );

/** Picks one of the things that exist when the command runs. */
const which = fc.nat(99);
const mood = oneOf("healthy", "down", "flaky", ...MOOD_NAMES);
const eventTypes = oneOf(["*"], ["*"], ["payment.*"], ["payment.settled", "refund.made"]);

const limits = {
  rateLimit: oneOf(undefined, undefined, undefined, undefined, 1, 3),
  maxConcurrency: oneOf(undefined, undefined, undefined, 1, 2),
};

const subscribe = {
  mood,
  eventTypes,
  verify: rarely(3),
  retryPolicy: oneOf([], [], [1], [0, 5], [2, 30], [1, 1, 1], [20, 1000], [60, 5000], [400, 400], "fast"),
  timeoutSeconds: oneOf(1, 1, 5, 15, 25),
  ...limits,
  catchUp: oneOf(true, true, true, false),
};

const publish = {
  type: oneOf("payment.settled", "payment.failed", "refund.made"),
  via: oneOf("request", "request", "async", "batch", "ingest"),
  count: oneOf(1, 1, 1, 2, 3, 7),
  reference: oneOf(undefined, undefined, undefined, "payment-1", "payment-2"),
};

const read = {
  status: oneOf(undefined, undefined, "sent", "failed", "pending_shipment", "on_queue"),
  type: oneOf(undefined, undefined, "payment.settled"),
  subscription: fc.option(which, { nil: undefined, freq: 2 }),
  since: fc.option(which, { nil: undefined, freq: 2 }),
  until: fc.option(which, { nil: undefined, freq: 2 }),
};

const COMMANDS = [
  [12, "publish", publish],
  [3, "publishAgain", { which, via: publish.via, otherData: rarely(4) }],
  [3, "resend", { which, times: oneOf(1, 1, 3) }],
  [2, "replayWebhook", { which }],
  [1, "replayEvent", { which }],
  [2, "recover", { which, times: oneOf(1, 2) }],
  [1, "subscribe", { ...subscribe, next: oneOf(undefined, "setUrl", "unsubscribe") }],
  [5, "setStatus", { which, status: oneOf("DISABLED", "ACTIVE") }],
  [2, "setUrl", { which, mood, verify: oneOf(true, true, false), whilePinging: rarely(3) }],
  [1, "setEventTypes", { which, eventTypes }],
  [1, "setLimits", { which, ...limits }],
  [1, "unsubscribe", { which }],
  [1, "ping", { which }],
  [3, "setMood", { which, mood }],
  [
    1,
    "blip",
    {
      which,
      mood: oneOf("down", "unavailable", "overloaded"),
      forMs: oneOf(35 * SECOND, 50 * SECOND, 3 * MINUTE),
    },
  ],
  [3, "list", { ...read, pageSize: oneOf(2, 5, 100), page: oneOf(1, 1, 2, 3) }],
  [2, "stats", read],
  [1, "sweep", { horizonSeconds: oneOf(0, 8 * 86_400) }],
  [1, "remakeTenant", {}],
  [1, "revokeToken", {}],
  [2, "cancel", { which, by: oneOf("ids", "reference", "type", "since", "until"), everyTenant: rarely(5) }],
  [1, "erase", { which }],
  [1, "pauseTenant", { forMs: oneOf(undefined, undefined, 5 * SECOND, 2 * MINUTE, 20 * MINUTE) }],
  [1, "resumeTenant", {}],
  [1, "outstanding", {}],
  [1, "setFormat", { which, format: oneOf("own", "own", "reknock", undefined) }],
];

const HARSH_COMMANDS = [
  [
    1,
    "outage",
    { service: oneOf("dynamodb", "sqs", "scheduler", "secrets"), forMs: oneOf(5 * SECOND, MINUTE) },
  ],
  [1, "pause", { forMs: oneOf(5 * SECOND, 7 * MINUTE) }],
];

const keys = oneOf(["a"], ["a"], ["a"], ["b"], ["a", "b"], ["a", "a", undefined, "b"]);
const orderedSubscribe = {
  mood: weighted([4, mood], [1, oneOf("refusesOneKey")]),
  ordered: oneOf(true, true, true, true, false),
};

/** What the commands gain in a run that uses order. */
const ORDER_FIELDS = { publish: { keys }, blip: { keys }, subscribe: orderedSubscribe };
const ORDER_COMMANDS = [
  ...COMMANDS.map(([weight, name, fields]) => [weight, name, { ...fields, ...ORDER_FIELDS[name] }]),
  [6, "publish", { ...publish, keys }],
  [1, "setOrdered", { which, ordered: oneOf(true, false) }],
];

/** A run may dwell on one part of the product, so that its rarer races come up too. */
const THEMES = [
  [],
  ["list", "stats", "publishAgain", "outage"],
  ["setStatus", "setUrl", "setEventTypes", "ping", "subscribe", "unsubscribe"],
  ["blip", "setMood", "setLimits"],
  ["recover", "replayWebhook", "replayEvent", "resend", "outstanding", "setFormat"],
  ["cancel", "erase", "recover", "replayWebhook", "replayEvent", "publishAgain"],
  ["pauseTenant", "resumeTenant", "subscribe", "cancel", "resend", "ping"],
];

/** Commands do not wait for each other, so short gaps make them overlap. */
function commandsOf(kinds, longGapsMs) {
  const afterMs = weighted(
    [16, fc.nat(60)],
    [10, fc.nat(3 * SECOND)],
    [8, fc.nat(40 * SECOND)],
    [5, fc.nat(6 * MINUTE)],
    [1, oneOf(...longGapsMs)],
  );
  const commandIn = (theme) =>
    weighted(
      ...kinds.map(([weight, name, fields]) => [
        theme.includes(name) ? 4 * weight : weight,
        fc.record({ do: fc.constant(name), afterMs, ...fields }),
      ]),
    );
  return fc.oneof(...THEMES.map((theme) => fc.array(commandIn(theme), { maxLength: 26, size: "max" })));
}

function scenarios({ harsh, miniature, retentionHours, longGapsMs, order }) {
  const commands = order ? ORDER_COMMANDS : COMMANDS;
  return fc.record({
    dice: fc.noShrink(fc.integer()),
    harsh: fc.constant(harsh),
    miniature: fc.constant(miniature),
    retentionHours: fc.constant(retentionHours),
    payloadHours: oneOf(undefined, undefined, undefined, 1),
    realSdk: rarely(100),
    /** The command before which the old release is replaced by this one. */
    upgradeAt:
      harsh && !miniature ? fc.option(fc.nat(20), { nil: undefined, freq: 2 }) : fc.constant(undefined),
    /** The account's quota. Undefined is the default. */
    totalConcurrency: harsh ? oneOf(undefined, undefined, 10) : fc.constant(undefined),
    skewMs: oneOf(0, SECOND),
    indexLagMs: oneOf(0, 200, 3 * SECOND, 30 * SECOND),
    faults: chancesOf(harsh ? { ...MILD_FAULTS, ...HARSH_FAULTS } : MILD_FAULTS),
    subscriptions: fc.array(fc.record({ ...subscribe, ...(order && orderedSubscribe) }), {
      minLength: 1,
      maxLength: 2,
    }),
    commands: commandsOf(harsh ? [...commands, ...HARSH_COMMANDS] : commands, longGapsMs),
  });
}

const SCALES = [
  [30, { miniature: false, retentionHours: 720, longGapsMs: [20 * MINUTE] }],
  [1, { miniature: false, retentionHours: 24, longGapsMs: [25 * HOUR, 8 * 24 * HOUR] }],
  [30, { miniature: true, retentionHours: 720, longGapsMs: [20 * MINUTE] }],
  [20, { miniature: true, retentionHours: 4, longGapsMs: [HOUR, 3.5 * HOUR, 4 * HOUR, 5 * HOUR] }],
];

const [WITHOUT_ORDER, WITH_ORDER] = [false, true].map((order) =>
  weighted(
    ...SCALES.flatMap(([weight, scale]) => [
      [weight, scenarios({ ...scale, order, harsh: false })],
      [4 * weight, scenarios({ ...scale, order, harsh: true })],
    ]),
  ),
);

/** What a seed that is not aimed draws from. */
export const scenariosFor = (seed) => (seed % 5 === 2 ? WITH_ORDER : WITHOUT_ORDER);

const PLAIN = {
  harsh: true,
  miniature: false,
  retentionHours: 720,
  realSdk: false,
  indexLagMs: 0,
  faults: {},
};

export function scenarioOf(seed) {
  const aimed = aimedAt(seed);
  if (!aimed) return fc.sample(scenariosFor(seed), { seed, numRuns: 1, unbiased: true })[0];
  return { ...PLAIN, dice: seed, skewMs: (Math.floor(seed / ROUND) % 2) * SECOND, ...aimed };
}
