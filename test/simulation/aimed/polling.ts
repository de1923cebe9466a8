import { SECOND_MS } from "../../../functions/model/time.ts";
import { after, keyed, publish, times } from "./commands.ts";

const polled = (ordered) => ({ type: "poll", eventTypes: ["*"], ordered });
const consume = (afterMs, consumers, polls, leaseSeconds) =>
  after(afterMs, "consume", { consumers, polls, leaseSeconds });

const FAULTS = {
  crashBefore: 0.02,
  crashAfter: 0.03,
  lostAnswer: 0.1,
  lateWrite: 0.04,
  freeze: 0.02,
  lostMessage: 0.3,
};

export const POLLING = [
  {
    aim: "consumers that crash, dawdle and give back share a subscription, and answers are lost",
    indexLagMs: 200,
    faults: { lostAnswer: 0.3 },
    subscriptions: [polled(false)],
    commands: [publish(0, 5), consume(0, 4, 6, 20), publish(5 * SECOND_MS, 4)],
  },
  {
    aim: "they share an ordered one, under faults",
    indexLagMs: 3 * SECOND_MS,
    faults: FAULTS,
    subscriptions: [polled(true)],
    commands: [
      consume(0, 3, 10, 3),
      ...times(2, keyed(SECOND_MS, 3, "batch", ["a", "a", "b"]), keyed(SECOND_MS, 2, "request")),
    ],
  },
  {
    aim: "a key's webhooks are cancelled and replayed while consumers hold them",
    subscriptions: [polled(true)],
    commands: [
      keyed(0, 6),
      consume(SECOND_MS, 2, 8, 5),
      after(SECOND_MS, "cancel", { which: 1, by: "ids" }),
      keyed(500, 2, "request"),
      after(SECOND_MS, "replayWebhook"),
      after(SECOND_MS, "list"),
    ],
  },
  {
    aim: "the answer to a release is lost, and another consumer takes the webhook",
    faults: { lostAnswer: 0.3 },
    subscriptions: [polled(false)],
    commands: [
      publish(0, 4),
      { ...consume(5 * SECOND_MS, 4, 10, 60), habits: ["releases", "releases", "crashes"] },
    ],
  },
];
