import { MINUTE_MS, SECOND_MS } from "../../../functions/model/time.ts";
import { after, crash, endpoint, publish, times, wait } from "./commands.ts";

const cutShort = (afterMs, count) => [
  after(afterMs, "setMood", { mood: "hanging" }),
  publish(0, count),
  crash(SECOND_MS, "api"),
  after(0, "setMood", { mood: "healthy" }),
];

// In the miniature, two webhooks make a minute busy, and three a tally.
export const BUSY = [
  {
    aim: "first attempts are cut short later in a marked minute",
    commands: [publish(0, 4), ...cutShort(10 * SECOND_MS, 4), wait(MINUTE_MS)],
  },
  {
    aim: "first attempts are cut short after an earlier minute's marker has gone",
    commands: [publish(0, 4), ...cutShort(170 * SECOND_MS, 4), wait(MINUTE_MS)],
  },
  {
    aim: "a marked minute's first attempts are cut short, and cancelled by their type",
    commands: [...cutShort(0, 4), after(0, "cancel", { by: "type" }), wait(5 * MINUTE_MS)],
  },
  {
    aim: "a first attempt that is cut short is still there when its minute is counted",
    commands: [...cutShort(0, 1), publish(SECOND_MS, 4), wait(165 * SECOND_MS)],
  },
  {
    aim: "webhooks are tallied and summed while they are held, and then sent",
    commands: [
      after(0, "setStatus", { status: "DISABLED" }),
      publish(SECOND_MS, 12),
      after(3 * MINUTE_MS, "setStatus", { status: "ACTIVE" }),
      wait(MINUTE_MS),
    ],
  },
  {
    aim: "the worker counts while publishes are slow to store their webhooks",
    faults: { slowCall: 0.3 },
    commands: [publish(0, 6), wait(105 * SECOND_MS), ...times(12, publish(100), wait(100))],
  },
  {
    aim: "dead letters are listed just after their subscription is deleted",
    subscriptions: [endpoint("picky", [])],
    commands: [
      publish(0, 2),
      after(2 * SECOND_MS, "unsubscribe"),
      after(2 * SECOND_MS, "list", { status: "failed" }),
    ],
  },
].map((scenario) => ({ miniature: true, subscriptions: [endpoint("healthy", [400])], ...scenario }));
