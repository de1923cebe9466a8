import { Refused } from "../contenders/contender.ts";
import { type Reknock, startReknock } from "../contenders/reknock.ts";
import type { PublishRequest } from "../harness/events.ts";
import { using } from "../harness/measure.ts";
import { type Receiver, startReceiver } from "../harness/receiver.ts";
import { WebhookWatch } from "../harness/watch.ts";

const AWS_DELAY_MS = 5;
const MAX_REPEATS = 3;

export interface Scene {
  reknock: Reknock;
  receiver: Receiver;
  watch: WebhookWatch;
}

/** A deployment with its worker running, and a clock and a receiver of its own, so that several can run side by side. */
export function inScene<T>(work: (scene: Scene) => Promise<T>): Promise<T> {
  return using(startReceiver(), (receiver) =>
    using(startReknock(), (reknock) => {
      reknock.setDelay(AWS_DELAY_MS);
      reknock.runWorker();
      return work({ reknock, receiver, watch: new WebhookWatch(reknock.cloud) });
    }),
  );
}

export interface Stream {
  requests: number;
  gapMs: number;
  next(): PublishRequest;
}

/** As the API asks of a publisher. The events keep their ids, so none is stored twice. */
async function repeatingOn503<T>(publish: () => Promise<T>): Promise<T> {
  for (let repeats = 0; ; repeats++) {
    try {
      return await publish();
    } catch (error) {
      if (!(error instanceof Refused && error.status === 503) || repeats === MAX_REPEATS) throw error;
      console.error(`Repeating a publish: ${error.message.slice(0, 200)}`);
    }
  }
}

/** Publishes at an even pace, whether or not the last request has been answered. Idle time is skipped. */
export async function stream<T>(
  { cloud }: Reknock,
  { requests, gapMs, next }: Stream,
  publish: (request: PublishRequest) => Promise<T>,
): Promise<T[]> {
  const start = cloud.clock.now();
  const answers: Promise<T>[] = [];
  for (let index = 0; index < requests; index++) {
    await cloud.advanceTo(start + index * gapMs);
    const request = next();
    const answer = repeatingOn503(() => publish(request));
    // A refusal is thrown at the end.
    answer.catch(() => undefined);
    answers.push(answer);
  }
  return Promise.all(answers);
}
