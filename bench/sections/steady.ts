import { SECOND_MS } from "../../functions/model/time.ts";
import { inScene, stream } from "../flow/scene.ts";
import { type Behaviour, failingAtRandom } from "../harness/behaviours.ts";
import { publisher } from "../harness/events.ts";
import { percentile } from "../harness/measure.ts";
import { ms, number, type Report, verdict } from "../report.ts";

const A_SECOND = 20;
const SECONDS = 50;
/** Nothing can be known of a slow endpoint until its first answers are in, so the start is shown apart. */
const SETTLING_SECONDS = 20;
/** No backlog: under 2 s of traffic waiting. No publisher held up: a p99 under 1 s. */
const MOST_BACKLOG = 2 * A_SECOND;
const MOST_PUBLISH_MS = SECOND_MS;

interface Result {
  name: string;
  /** Publishes that took over MOST_PUBLISH_MS, the start included. */
  heldUp: number;
  publishMs: number[];
  mostBacklog: number;
  lastBacklog: number;
  deadLetters: number;
}

function measure(name: string, behaviour: Behaviour): Promise<Result> {
  return inScene(async ({ reknock, receiver, watch }) => {
    await reknock.subscribe("acme", receiver.endpoint("acme", behaviour));
    const plan = { requests: A_SECOND * SECONDS, gapMs: SECOND_MS / A_SECOND, next: publisher("acme") };
    const all = await stream(reknock, plan, async (request) => ({
      backlog: watch.backlog,
      publishMs: (await reknock.publish(request)).durationMs,
    }));
    await watch.untilEnded(plan.requests);
    const settled = all.slice(A_SECOND * SETTLING_SECONDS);
    return {
      name,
      heldUp: all.filter(({ publishMs }) => publishMs > MOST_PUBLISH_MS).length,
      publishMs: settled.map(({ publishMs }) => publishMs),
      mostBacklog: Math.max(...settled.map(({ backlog }) => backlog)),
      lastBacklog: settled.at(-1)?.backlog ?? 0,
      deadLetters: watch.deadLetters,
    };
  });
}

function isMet({ mostBacklog, publishMs, deadLetters }: Result): boolean {
  return mostBacklog < MOST_BACKLOG && percentile(publishMs, 99) < MOST_PUBLISH_MS && deadLetters === 0;
}

export async function steady(): Promise<Report> {
  const results = await Promise.all([
    measure("Fails 5% at random", failingAtRandom(0.05)),
    measure("Takes 10 s", "crawling"),
  ]);
  return {
    tables: [
      {
        id: "steady",
        title: `${A_SECOND} events a second`,
        head: [
          "Receiver",
          "Backlog, most",
          "At the end",
          "Publish, p50",
          "Publish, p99",
          "Publishes over 1 s, from the start",
          "Verdict",
        ],
        rows: results.map((result) => [
          result.name,
          number(result.mostBacklog),
          number(result.lastBacklog),
          ms(percentile(result.publishMs, 50)),
          ms(percentile(result.publishMs, 99)),
          number(result.heldUp),
          verdict(isMet(result)),
        ]),
      },
    ],
    targets: results.map((result) => ({
      measure: `A receiver that ${result.name.toLowerCase()}: backlog, and a publish's p99`,
      wanted: `under ${MOST_BACKLOG}, under 1 s`,
      measured: `${number(result.mostBacklog)}, ${ms(percentile(result.publishMs, 99))}`,
      met: isMet(result),
    })),
  };
}
