import { Refused } from "../contenders/contender.ts";
import type { Reknock } from "../contenders/reknock.ts";
import { requestFor } from "../harness/events.ts";
import { cpuMsOf } from "../harness/hosted.ts";
import { inTurns, mean, median, times } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { micros, ms, ratio } from "../report.ts";
import type { Cell } from "./browsing.ts";
import type { Input, Sample } from "./inputs.ts";

const ROUNDS = 3;
const EVENTS_A_ROUND = 60;
const INGEST_BATCH = 10;

let published = 0;

function eventOf({ type, data }: Sample): string {
  return JSON.stringify({
    tenant_key: "acme",
    event_type: type,
    event_id: `evt_${published++}`,
    event_data: data,
  });
}

/** The time of its publish, or undefined if it breaks its schema. */
function tryPublish(reknock: Reknock, sample: Sample): Promise<number | undefined> {
  return reknock.publish(requestFor([eventOf(sample)])).then(
    ({ durationMs }) => durationMs,
    (error: unknown) => {
      if (error instanceof Refused && error.message.includes("event_data")) return undefined;
      throw error;
    },
  );
}

/** The samples that fit their schemas, and the time that the first of a type takes. */
async function sift(enforcing: Reknock, samples: Sample[]): Promise<{ fitting: Sample[]; firstMs: number }> {
  const fitting: Sample[] = [];
  const firsts: number[] = [];
  for (const [index, sample] of samples.entries()) {
    const tookMs = await tryPublish(enforcing, sample);
    if (tookMs === undefined) continue;
    fitting.push(sample);
    if (samples.findIndex(({ type }) => type === sample.type) === index) firsts.push(tookMs);
  }
  if (!fitting[0] || (await tryPublish(enforcing, { ...fitting[0], data: {} })) !== undefined)
    throw new Error("The schemas do not tell good events from bad");
  return { fitting, firstMs: median(firsts) };
}

/** Each has a tenant `acme` whose endpoint is the receiver. `plain` has no catalogue. */
export async function timeEnforcing(
  enforcing: Reknock,
  plain: Reknock,
  receiver: Receiver,
  input: Input,
): Promise<Cell[]> {
  const { fitting, firstMs } = await sift(enforcing, input.samples);
  const sides = [enforcing, plain].map((reknock) => ({ reknock, ingest: reknock.start("ingest") }));
  type Side = (typeof sides)[number];
  const eventAt = (index: number): string => eventOf(fitting[index % fitting.length] as Sample);

  const byApi = ({ reknock }: Side): Promise<unknown> =>
    times(EVENTS_A_ROUND, (index) => reknock.publish(requestFor([eventAt(index)])));
  const byQueue = ({ reknock, ingest }: Side): Promise<unknown> => {
    const queue = reknock.cloud.standIns.queues.ingest;
    for (let index = 0; index < EVENTS_A_ROUND; index++) queue.send(eventAt(index));
    return times(EVENTS_A_ROUND / INGEST_BATCH, () =>
      ingest.invoke({ Records: queue.take(INGEST_BATCH).map((one) => queue.recordOf(one)) }),
    );
  };
  async function compare(publish: (side: Side) => Promise<unknown>): Promise<string> {
    const cpuOf = async (side: Side): Promise<number> => {
      const functions = [side.reknock.api, side.ingest];
      const [before, expected] = [await cpuMsOf(functions), receiver.arrivals + EVENTS_A_ROUND];
      await publish(side);
      if (receiver.arrivals !== expected) throw new Error(`${input.name}: not every event arrived`);
      return ((await cpuMsOf(functions)) - before) / EVENTS_A_ROUND;
    };
    // Compiling the schemas would be counted, and V8's compiler.
    await inTurns(sides, 2, cpuOf, mean);
    const [on = 0, off = 0] = sides.map(await inTurns(sides, ROUNDS, cpuOf, mean));
    return `${micros(on)}, ${ratio(on / off)} of off`;
  }
  return [
    ["Enforced: a process's first event of a type", ms(firstMs)],
    ["Enforced: CPU an event, API", await compare(byApi)],
    ["Enforced: CPU an event, ingest queue", await compare(byQueue)],
  ];
}
