import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../functions/model/time.ts";
import { after, endpoint, keyed, times, wait } from "./commands.ts";

const ordered = (mood, retryPolicy, more = {}) => endpoint(mood, retryPolicy, { ordered: true, ...more });
const strike = (afterMs, write, forMs) => after(afterMs, "strikeAfter", { write, forMs });
const heal = (afterMs) => after(afterMs, "setMood", { mood: "healthy" });
const list = (afterMs) => after(afterMs, "list");

export const ORDER = [
  {
    aim: "a publish dies between taking its slot and storing its webhook",
    subscriptions: [ordered("picky", [5, 30])],
    commands: [
      keyed(0),
      strike(SECOND_MS, "slot"),
      keyed(0, 1, "request"),
      keyed(500, 2),
      heal(0),
      list(2 * SECOND_MS),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "a publish freezes with its slot until the one before has ended",
    subscriptions: [ordered("picky", [3])],
    commands: [
      keyed(0),
      heal(SECOND_MS),
      strike(0, "slot", 8 * SECOND_MS),
      keyed(0),
      keyed(500),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "a publish freezes with its slot until the next one has given up on it",
    subscriptions: [ordered("healthy", [])],
    commands: [strike(0, "slot", 20 * SECOND_MS), keyed(0, 1, "async"), keyed(500), wait(MINUTE_MS)],
  },
  {
    aim: "a publish and then a step die between a success and unblocking the next",
    subscriptions: [ordered("healthy", [])],
    commands: [strike(0, "success"), keyed(0, 3), strike(10 * MINUTE_MS, "success"), keyed(0, 3, "async")],
  },
  {
    aim: "a step dies between unblocking the next and storing its success",
    indexLagMs: 3 * SECOND_MS,
    subscriptions: [ordered("picky", [3, 30])],
    commands: [
      keyed(0, 3),
      heal(SECOND_MS),
      strike(0, "unblocking"),
      after(5 * SECOND_MS, "setMood", { mood: "flaky" }),
      wait(2 * MINUTE_MS),
    ],
  },
  {
    aim: "several publishes of one key come at once",
    harsh: false,
    subscriptions: times(2, ordered("healthy", [])),
    commands: [
      keyed(0, 4, "request"),
      keyed(150, 3, "async"),
      keyed(0, 3),
      keyed(10 * SECOND_MS, 2, "ingest"),
    ],
  },
  {
    aim: "one key is refused, and resent, while another goes on",
    harsh: false,
    subscriptions: [ordered("refusesOneKey", [20, 20])],
    commands: [
      keyed(0, 6, "batch", ["a", "b"]),
      list(5 * SECOND_MS),
      ...[0, 1, 2].map((which) => after(SECOND_MS, "resend", { which, times: 1 })),
      keyed(SECOND_MS, 2, "async", ["b"]),
      after(2 * MINUTE_MS, "recover", { times: 1 }),
    ],
  },
  {
    aim: "webhooks in the middle of a key's line are cancelled, and more are published",
    subscriptions: [ordered("picky", [60])],
    commands: [
      keyed(0, 5),
      after(SECOND_MS, "cancel", { which: 1, by: "ids" }),
      after(0, "erase", { which: 0 }),
      keyed(5 * SECOND_MS),
      list(30 * SECOND_MS),
      heal(0),
    ],
  },
  {
    aim: "a batch of one key fails in part, and is published again",
    faults: { throttle: 0.3 },
    subscriptions: [ordered("healthy", [])],
    commands: times(3, keyed(MINUTE_MS, 6)),
  },
  {
    aim: "a publish that died with a slot is completed behind another, whose slot it must not pass for",
    subscriptions: [ordered("picky", [30])],
    commands: [
      strike(0, "slot"),
      keyed(0, 1, "ingest"),
      keyed(300),
      after(SECOND_MS, "publishAgain", { which: 1, via: "request" }),
      list(SECOND_MS),
      heal(0),
    ],
  },
  {
    aim: "a key's line is held until the holds run out",
    miniature: true,
    subscriptions: [ordered("healthy", [])],
    commands: [
      after(0, "setStatus", { status: "DISABLED" }),
      keyed(SECOND_MS, 3),
      keyed(2 * HOUR_MS, 2),
      list(2 * HOUR_MS),
    ],
  },
  {
    aim: "a key's line waits for longer than its slots were first kept",
    miniature: true,
    retentionHours: 4,
    subscriptions: [ordered("picky", [10_000])],
    commands: [keyed(0, 7), ...times(3, keyed(5.7 * HOUR_MS)), heal(0)],
  },
  {
    aim: "a key is used again after its slots have expired",
    miniature: true,
    retentionHours: 4,
    subscriptions: [ordered("healthy", [])],
    commands: [keyed(0, 3), keyed(11.5 * HOUR_MS, 2), keyed(3 * DAY_MS, 2)],
  },
  {
    aim: "a subscription is deleted with a line blocked",
    subscriptions: [ordered("picky", [400])],
    commands: [keyed(0, 4), keyed(SECOND_MS, 3, "async"), after(30, "unsubscribe")],
  },
  {
    aim: "a key is used again after the last of its line was cancelled",
    subscriptions: [ordered("picky", [20])],
    commands: [keyed(0, 2), after(SECOND_MS, "erase", { which: 1 }), heal(0), keyed(MINUTE_MS)],
  },
  {
    aim: "a publish stores its webhook just as the next one gives up on it",
    subscriptions: [ordered("healthy", [])],
    commands: [14_860, 14_880, 14_900, 14_920, 14_940, 14_960].flatMap((forMs) => [
      strike(30 * SECOND_MS, "slot", forMs),
      keyed(0),
      keyed(500),
    ]),
  },
  {
    aim: "a webhook ends while the next, which has seen it open, is being stored",
    faults: { slowCall: 0.3 },
    subscriptions: [ordered("healthy", [])],
    commands: times(6, keyed(30 * SECOND_MS, 3, "request")),
  },
  {
    aim: "a webhook is erased while it is being unblocked",
    subscriptions: [ordered("slow", [])],
    commands: [
      keyed(0, 3),
      strike(SECOND_MS, "runner", 10 * SECOND_MS),
      after(6 * SECOND_MS, "erase", { which: 2 }),
    ],
  },
  {
    aim: "a step dies between leasing the next and storing its success, whose repeat fails",
    subscriptions: [ordered("healthy", [60])],
    commands: [
      keyed(0, 8, "ingest"),
      strike(700, "unblocking"),
      after(5 * SECOND_MS, "setMood", { mood: "picky" }),
      heal(90 * SECOND_MS),
    ],
  },
  {
    aim: "a step freezes there, until another has taken the success's webhook",
    subscriptions: [ordered("slow", [60], { timeoutSeconds: 15 })],
    commands: [
      strike(0, "unblocking", 24 * SECOND_MS),
      keyed(0, 3, "async"),
      after(16 * SECOND_MS, "setMood", { mood: "picky" }),
      after(13 * SECOND_MS, "sweep"),
      heal(MINUTE_MS),
    ],
  },
  {
    aim: "webhooks are erased as a step goes from one to the next",
    subscriptions: [ordered("healthy", [])],
    commands: [
      keyed(0, 14),
      ...[2, 3, 5, 6, 7].map((which, index) => after(index === 0 ? 600 : 250, "erase", { which })),
    ],
  },
  {
    aim: "an event is published twice at once, with the next of its key just behind",
    faults: { slowCall: 0.3 },
    subscriptions: times(2, ordered("healthy", [])),
    commands: times(
      8,
      keyed(10 * SECOND_MS, 1, "request"),
      after(0, "publishAgain", { via: "request" }),
      keyed(100, 1, "request"),
    ),
  },
];
