import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../functions/model/time.ts";
import { after, crash, endpoint, publish, times, wait } from "./commands.ts";

const cancel = (afterMs, by) => after(afterMs, "cancel", { by });
const recover = (afterMs, which = 0) => after(afterMs, "recover", { which, times: 1 });
const replay = (afterMs, which = 0) => after(afterMs, "replayWebhook", { which });
const setMood = (afterMs, mood, which = 0) => after(afterMs, "setMood", { mood, which });
const disable = (afterMs, which = 0) => after(afterMs, "setStatus", { status: "DISABLED", which });
const pause = (afterMs, forMs = undefined) => after(afterMs, "pauseTenant", { forMs });
const publishAgain = (afterMs, which = 0) => after(afterMs, "publishAgain", { which, via: "request" });

export const DESK = [
  {
    aim: "a cancellation meets first attempts in flight, and a later publish",
    subscriptions: [endpoint("hanging", [0, 30])],
    commands: [publish(0, 2), cancel(SECOND_MS, "type"), publish(2 * SECOND_MS), wait(MINUTE_MS)],
  },
  {
    aim: "an event that has had a replay is cancelled, and replayed again before the job's last pass",
    subscriptions: [endpoint("picky", [])],
    commands: [
      publish(0),
      replay(SECOND_MS),
      cancel(SECOND_MS, "ids"),
      disable(0),
      replay(30 * SECOND_MS),
      wait(3 * MINUTE_MS),
    ],
  },
  {
    aim: "the same, with the cancellation asked for twice",
    subscriptions: [endpoint("picky", [])],
    commands: [
      publish(0),
      replay(SECOND_MS),
      cancel(SECOND_MS, "ids"),
      cancel(SECOND_MS, "ids"),
      disable(0),
      replay(30 * SECOND_MS),
      wait(3 * MINUTE_MS),
    ],
  },
  {
    aim: "events whose publish was cut short are cancelled, and then published again",
    subscriptions: [endpoint("healthy", [])],
    commands: [
      ...[36, 44].flatMap((ms) => [publish(SECOND_MS, 1, "ingest"), crash(ms, "ingest")]),
      cancel(2 * SECOND_MS, "ids"),
      wait(2 * MINUTE_MS),
    ],
  },
  {
    aim: "a cancellation comes before the index shows what it is for",
    indexLagMs: 30 * SECOND_MS,
    subscriptions: [endpoint("healthy", [])],
    commands: [
      disable(0),
      after(SECOND_MS, "publish", { type: "refund.made", via: "batch", count: 1 }),
      publish(0, 3),
      cancel(2 * SECOND_MS, "type"),
      wait(3 * MINUTE_MS),
    ],
  },
  {
    aim: "an event is erased during an attempt, and published again",
    payloadHours: 1,
    subscriptions: [endpoint("down", [5, 5])],
    commands: [publish(0), after(100, "erase"), publishAgain(3 * MINUTE_MS)],
  },
  {
    aim: "payloads pass their time while they are held, dead or delivered",
    harsh: false,
    payloadHours: 1,
    subscriptions: [endpoint("picky", []), endpoint("healthy", [])],
    commands: [
      publish(0),
      disable(SECOND_MS, 1),
      publish(SECOND_MS),
      setMood(2 * HOUR_MS, "healthy"),
      recover(0),
    ],
  },
  {
    aim: "one event's webhooks ask for its payload at once, and end at different times",
    payloadHours: 1,
    faults: { lateWrite: 0.1 },
    subscriptions: [endpoint("hanging", [], { timeoutSeconds: 1 }), endpoint("flaky", times(6, 40))],
    commands: [publish(0), ...times(5, publish(10 * SECOND_MS)), wait(2 * HOUR_MS)],
  },
  {
    aim: "a pause meets a retry, a check, a resend, a ping's replay and a new subscription",
    subscriptions: [endpoint("down", [30])],
    commands: [
      after(0, "ping"),
      publish(SECOND_MS),
      pause(SECOND_MS),
      after(5 * SECOND_MS, "resend", { times: 1 }),
      replay(0),
      after(0, "subscribe", endpoint("healthy", [])),
      publish(5 * SECOND_MS),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "a pause outlasts a hold, and ends by itself",
    miniature: true,
    subscriptions: times(2, endpoint("healthy", [])),
    commands: [disable(0), pause(0, 3.5 * HOUR_MS), publish(SECOND_MS), wait(6.2 * HOUR_MS)],
  },
  {
    aim: "pauses and their ends overtake each other",
    faults: { slowCall: 0.3 },
    subscriptions: times(3, endpoint("healthy", [])),
    commands: times(3, pause(20), after(20, "resumeTenant")),
  },
  {
    aim: "a recover fails in part, and its dead letters are replayed",
    subscriptions: [endpoint("picky", [])],
    commands: [
      publish(0, 6),
      setMood(SECOND_MS, "flaky"),
      recover(0),
      setMood(MINUTE_MS, "picky"),
      ...[0, 1, 2, 3].map((which) => replay(0, which)),
    ],
  },
  {
    aim: "format 1 has replayed some of its dead letters",
    upgradeAt: 6,
    subscriptions: [endpoint("picky", [])],
    commands: [
      publish(0, 3),
      setMood(SECOND_MS, "healthy"),
      after(0, "setStatus", { status: "ACTIVE" }),
      replay(SECOND_MS),
      replay(0, 1),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "a format changes between an attempt and its retry, replay and recover",
    subscriptions: [endpoint("picky", [5])],
    commands: [
      after(0, "setFormat", { format: "own" }),
      publish(SECOND_MS, 2),
      after(SECOND_MS, "setFormat"),
      publish(SECOND_MS),
      replay(10 * SECOND_MS),
      recover(0),
    ],
  },
  {
    aim: "a cancellation marks an event while holds extend its life",
    retentionHours: 4,
    faults: { slowCall: 0.3 },
    subscriptions: [endpoint("down", [1]), endpoint("hanging", [30_000], { timeoutSeconds: 1 })],
    commands: [publish(0, 4), after(900, "erase"), after(0, "erase", { which: 1 }), cancel(0, "type")],
  },
  {
    aim: "a pause crashes half way, and nobody asks again",
    subscriptions: times(2, endpoint("healthy", [])),
    commands: [after(0, "pauseTenant", { once: true }), crash(62, "api")],
  },
  {
    aim: "a cancelled event is replayed, and fails again",
    subscriptions: [endpoint("picky", [])],
    commands: [publish(0), cancel(2 * SECOND_MS, "ids"), replay(5 * SECOND_MS), wait(SECOND_MS)],
  },
  {
    aim: "late writes land on the counts of a recover's last pass",
    indexLagMs: 30 * SECOND_MS,
    faults: { lateWrite: 0.1 },
    subscriptions: [endpoint("picky", [], { rateLimit: 1 })],
    commands: [publish(0, 4), recover(10 * SECOND_MS), setMood(MINUTE_MS, "healthy"), wait(2 * MINUTE_MS)],
  },
  {
    aim: "an event is erased after its first webhook has expired",
    retentionHours: 4,
    subscriptions: [endpoint("picky", [])],
    commands: [publish(0), disable(SECOND_MS), replay(SECOND_MS), after(5 * HOUR_MS, "erase")],
  },
];
