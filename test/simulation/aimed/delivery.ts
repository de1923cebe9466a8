import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../functions/model/time.ts";
import { after, crash, endpoint, publish, times, wait } from "./commands.ts";

export const DELIVERY = [
  {
    aim: "retries come sooner than the index shows them",
    indexLagMs: 30 * SECOND_MS,
    subscriptions: times(4, endpoint("picky", [18, 2, 2, 2])),
    commands: [publish(0), wait(MINUTE_MS)],
  },
  {
    aim: "a step dies with a request in flight",
    subscriptions: [endpoint("hanging", [], { maxConcurrency: 1, timeoutSeconds: 25 })],
    commands: [publish(0, 2), crash(SECOND_MS, "worker"), after(0, "sweep"), wait(MINUTE_MS)],
  },
  {
    aim: "a step dies with retries that the index does not show yet",
    indexLagMs: 30 * SECOND_MS,
    subscriptions: times(4, endpoint("picky", [400, 1], { rateLimit: 3 })),
    commands: [
      ...[0, 1, 2, 3].map((which) => after(0, "setLimits", { which, rateLimit: 5 })),
      publish(SECOND_MS),
      crash(401_200, "worker"),
      after(13 * SECOND_MS, "sweep"),
      wait(2 * MINUTE_MS),
    ],
  },
  {
    aim: "a step wakes from a freeze after its lease",
    subscriptions: [endpoint("healthy", [], { rateLimit: 1 })],
    commands: [
      publish(0, 10),
      after(1500, "freeze", { name: "worker", forMs: 14 * SECOND_MS }),
      after(13 * SECOND_MS, "sweep"),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "an endpoint is down, and still ACTIVE",
    subscriptions: [endpoint("down", "standard")],
    commands: [publish(0, 20), publish(2 * MINUTE_MS), wait(MINUTE_MS)],
  },
  {
    aim: "a retry falls due in a hold, which runs out",
    miniature: true,
    subscriptions: [endpoint("down", [1000])],
    commands: [
      publish(0),
      after(SECOND_MS, "setStatus", { status: "DISABLED" }),
      publish(SECOND_MS),
      wait(4 * HOUR_MS),
    ],
  },
  {
    aim: "an outage ends before a Retry-After does",
    subscriptions: [endpoint("resting", [60])],
    commands: [publish(0), after(MINUTE_MS, "setMood", { mood: "healthy" }), publish(0)],
  },
  {
    aim: "a retry from an old URL fails for the last time at a new one that has worked",
    subscriptions: [endpoint("down", [400], { catchUp: false })],
    commands: [
      publish(0),
      after(2 * MINUTE_MS, "setUrl", { mood: "healthy", verify: false }),
      publish(MINUTE_MS),
      after(MINUTE_MS, "setMood", { mood: "down" }),
      wait(5 * MINUTE_MS),
    ],
  },
  {
    aim: "an endpoint is PENDING at the upgrade",
    upgradeAt: 1,
    subscriptions: [endpoint("down", [], { verify: true })],
    commands: [publish(0), wait(MINUTE_MS)],
  },
  {
    aim: "overdue webhooks come up by their announcements and from the index at once",
    subscriptions: times(5, endpoint("healthy", [], { rateLimit: 3 })),
    commands: [
      after(0, "pause", { forMs: MINUTE_MS }),
      ...[45, 50, 55].flatMap((ms) => [publish(SECOND_MS), crash(ms, "api")]),
      publish(SECOND_MS),
      after(70 * SECOND_MS, "sweep"),
    ],
  },
  {
    aim: "a step dies with the lease of its endpoint's only webhook",
    subscriptions: [endpoint("hanging", [], { timeoutSeconds: 25 })],
    commands: [
      publish(0, 1, "async"),
      crash(SECOND_MS, "worker"),
      after(13 * SECOND_MS, "sweep"),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "events are published again after their time, before time-to-live has deleted them",
    retentionHours: 4,
    subscriptions: [endpoint("healthy", [])],
    commands: [
      publish(0, 3),
      wait(8 * HOUR_MS),
      ...[0, 1, 2].map((which) => after(0, "publishAgain", { which, via: "request" })),
    ],
  },
  {
    aim: "a hold and a retry need one event for different times",
    retentionHours: 4,
    subscriptions: [endpoint("healthy", []), endpoint("down", [30_000])],
    commands: [after(0, "setStatus", { status: "DISABLED" }), publish(SECOND_MS)],
  },
  {
    aim: "publishes freeze between their leases and their requests",
    faults: { freeze: 0.2 },
    subscriptions: [endpoint("healthy", [], { timeoutSeconds: 1 })],
    commands: times(10, publish(SECOND_MS)),
  },
  {
    aim: "a ping is answered by a URL that has been replaced",
    subscriptions: [endpoint("slow", [])],
    commands: [
      after(0, "ping"),
      after(SECOND_MS, "setUrl", { mood: "down", verify: true }),
      wait(10 * SECOND_MS),
    ],
  },
  {
    aim: "a publish is completed after its time has been tallied",
    miniature: true,
    subscriptions: [endpoint("healthy", [])],
    commands: [
      ...[30, 36, 42, 48].flatMap((ms) => [publish(SECOND_MS, 1, "ingest"), crash(ms, "ingest")]),
      publish(SECOND_MS, 4),
      after(80 * SECOND_MS, "outage", { service: "dynamodb", forMs: 30 * SECOND_MS }),
      after(50 * SECOND_MS, "list"),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "first attempts that a crash cut short are old enough to be tallied",
    miniature: true,
    subscriptions: [endpoint("hanging", [400])],
    commands: [
      publish(0, 4),
      crash(SECOND_MS, "api"),
      after(0, "setMood", { mood: "healthy" }),
      wait(110 * SECOND_MS),
    ],
  },
  {
    aim: "two publishes make an endpoint's runner at once",
    indexLagMs: 30 * SECOND_MS,
    subscriptions: times(3, endpoint("healthy", [])),
    commands: times(2, publish(0, 1, "async")),
  },
  {
    aim: "a runner wakes before the webhook that it was told of is stored",
    faults: { slowCall: 0.2 },
    subscriptions: times(4, endpoint("healthy", [])),
    commands: times(2, publish(MINUTE_MS, 1, "async")),
  },
  {
    aim: "a retry of format 1 is resent by a request that dies",
    upgradeAt: 1,
    subscriptions: [endpoint("picky", [1000])],
    commands: [publish(0), wait(SECOND_MS), after(2 * MINUTE_MS, "resend", { times: 1 }), crash(70, "api")],
  },
  {
    aim: "late writes of a creation land after a subscription's deletion, and a token's",
    faults: { lateWrite: 0.15 },
    subscriptions: [endpoint("healthy", [])],
    commands: times(
      5,
      after(0, "revokeToken"),
      after(MINUTE_MS, "subscribe", endpoint("healthy", [], { next: "unsubscribe" })),
    ),
  },
  {
    aim: "two requests with one Idempotency-Key have different answers to keep",
    subscriptions: [endpoint("healthy", [])],
    commands: [publish(0), ...times(10, after(SECOND_MS, "replayEvent"))],
  },
];
