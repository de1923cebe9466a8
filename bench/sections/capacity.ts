import { setTimeout as sleep } from "node:timers/promises";
import { inScene, stream } from "../flow/scene.ts";
import { type Capacity, LimitedEndpoint } from "../harness/behaviours.ts";
import { publisher } from "../harness/events.ts";
import { sum } from "../harness/measure.ts";
import { ms, number, percent, type Report, seconds, verdict } from "../report.ts";

const EVENTS = 5000;
const BATCH = 100;
/** Every receiver can take 17 a second. All six together leave two cores and dynalite with time to spare. */
const MS_PER_REQUEST = 60;
/** Their first bursts are the heaviest moment, so they do not start together. */
const STAGGER_MS = 5000;
const MOST_REQUESTS = 1.25;
const LEAST_SHARE = 0.7;

interface Result extends Capacity {
  deadLetters: number;
  requestsEach: number;
  dueMs: number;
  share: number;
}

/** Publishes in batches, at one and a half times the pace that the receiver can take, and follows every webhook to its end. */
export function overwhelm(capacity: Capacity, events: number): Promise<Result> {
  return inScene(async ({ reknock, receiver, watch }) => {
    const endpoint = new LimitedEndpoint(capacity);
    await reknock.subscribe("acme", receiver.endpoint("acme", endpoint.respond));
    const gapMs = (BATCH * capacity.serviceMs) / capacity.places / 1.5;
    await stream(
      reknock,
      { requests: events / BATCH, gapMs, next: publisher("acme", BATCH) },
      reknock.publish,
    );
    await watch.untilEnded(events);
    const { deadLetters, dueMs } = watch;
    const requestsEach = receiver.arrivals / events;
    return { ...capacity, deadLetters, requestsEach, dueMs, share: endpoint.shareOf(dueMs) };
  });
}

function isMet({ deadLetters, requestsEach, share }: Result): boolean {
  return deadLetters === 0 && requestsEach <= MOST_REQUESTS && share >= LEAST_SHARE;
}

export async function capacity(): Promise<Report> {
  const capacities = [1, 8, 50].flatMap((places) =>
    (["refuses", "queues"] as const).map((excess) => ({
      places,
      serviceMs: places * MS_PER_REQUEST,
      excess,
    })),
  );
  const results = await Promise.all(
    capacities.map((one, index) => sleep(index * STAGGER_MS).then(() => overwhelm(one, EVENTS))),
  );
  const worst = [
    number(sum(results.map(({ deadLetters }) => deadLetters))),
    number(Math.max(...results.map(({ requestsEach }) => requestsEach)), 2),
    percent(Math.min(...results.map(({ share }) => share))),
  ];
  return {
    tables: [
      {
        id: "capacity",
        title: `${number(EVENTS)} events for a receiver with a limit`,
        head: [
          "Receiver",
          "Each takes",
          "Dead letters",
          "Requests an event",
          "Anything due for",
          "Of its capacity",
          "Verdict",
        ],
        rows: results.map((result) => [
          `${result.places} at a time, ${result.excess} the rest`,
          ms(result.serviceMs),
          number(result.deadLetters),
          number(result.requestsEach, 2),
          seconds(result.dueMs),
          percent(result.share),
          verdict(isMet(result)),
        ]),
      },
    ],
    targets: [
      {
        measure: "Receivers with a limit: dead letters, requests an event, share of capacity",
        wanted: `0, ${MOST_REQUESTS}, ${percent(LEAST_SHARE)}`,
        measured: `${worst.join(", ")} at worst`,
        met: results.every(isMet),
      },
    ],
  };
}
