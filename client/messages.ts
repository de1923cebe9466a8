import { ReknockError } from "./error.ts";
import { pause } from "./transport.ts";
import type { Input, Method, Schemas } from "./types.ts";

const DEFAULT_LEASE_SECONDS = 60;
const FIRST_WAIT_MS = 100;

type Polled = Schemas["Polled"]["data"][number];

export interface Message extends Polled {
  /** Acknowledges it now. Needed only before leaving the loop. */
  ack(): Promise<void>;
  /** Leaves it unacknowledged, so that it comes again when its lease ends. */
  retryLater(): void;
}

export interface MessagesOptions {
  /** Ends the loop, once the message in hand has been dealt with and acknowledged. */
  signal?: AbortSignal;
  /** The longest wait between polls that bring nothing. Default 5,000. */
  maxWaitMs?: number;
  /** Acknowledges a poll's messages in one request, after the last. A crash then repeats up to `max` of them. */
  ackTogether?: boolean;
  /** Hears of a request that failed for a passing reason, such as the network. The loop goes on. */
  onError?(error: ReknockError): void;
  /** Hears of each answer to a poll. */
  onPoll?(answer: Schemas["Polled"]): void;
}

type Api = { [Id in "poll" | "acknowledge" | "release"]: Method<Id> };

/** One loop over a poll subscription. */
export class Consumer {
  readonly #api: Api;
  readonly #input: Input<"poll"> & { lease_seconds: number };
  readonly #options: MessagesOptions;

  constructor(api: Api, input: Input<"poll">, options: MessagesOptions) {
    this.#api = api;
    this.#input = { ...input, lease_seconds: input.lease_seconds ?? DEFAULT_LEASE_SECONDS };
    this.#options = options;
  }

  async *messages(): AsyncGenerator<Message, void> {
    const { signal, maxWaitMs = 5000, onPoll } = this.#options;
    let waitMs = 0;
    for (let isFirst = true; !signal?.aborted; isFirst = false) {
      // The lease begins later than this, so it also ends later than we reckon.
      const askedAt = Date.now();
      const answer = await this.#api.poll(this.#input, { signal }).catch((error: unknown) => {
        if (signal?.aborted) return undefined;
        // A wrong URL must not look like an empty queue.
        if (isFirst) throw error;
        return this.#survive(error);
      });
      if (answer) onPoll?.(answer);
      if (answer?.data.length) {
        waitMs = 0;
        yield* this.#each([...answer.data], askedAt);
      } else {
        waitMs = Math.min(Math.max(2 * waitMs, FIRST_WAIT_MS), maxWaitMs);
        await pause(waitMs * (0.75 + Math.random() / 4), signal);
      }
    }
  }

  async *#each(waiting: Polled[], askedAt: number): AsyncGenerator<Message, void> {
    const leaseMs = this.#input.lease_seconds * 1000;
    const handled: Polled[] = [];
    try {
      while (!this.#options.signal?.aborted) {
        const polled = waiting.shift();
        if (!polled) return;
        let isSettled = false;
        const ack = async (): Promise<void> => {
          await this.#api.acknowledge(this.#naming([polled]));
          isSettled = true;
        };
        const retryLater = (): void => {
          isSettled = true;
        };
        // A break and a throw both end the generator here, and it cannot tell them apart. So neither acknowledges.
        yield { ...polled, ack, retryLater };
        if (!isSettled) handled.push(polled);
        if (!this.#options.ackTogether) await this.#acknowledge(handled.splice(0));
        // Every message is begun with at least half of its lease left.
        if (Date.now() - askedAt > leaseMs / 2) return;
      }
    } finally {
      await Promise.all([this.#acknowledge(handled), this.#release(waiting, askedAt + leaseMs - Date.now())]);
    }
  }

  async #acknowledge(handled: Polled[]): Promise<void> {
    if (handled.length === 0) return;
    await this.#api.acknowledge(this.#naming(handled)).catch((error: unknown) => this.#survive(error));
  }

  /** After the lease they may be another consumer's, which a release would rob. If it fails, they come back later. */
  async #release(untried: Polled[], leftMs: number): Promise<void> {
    if (untried.length === 0 || leftMs <= 0) return;
    const signal = AbortSignal.timeout(leftMs);
    await this.#api.release(this.#naming(untried), { signal }).catch(() => undefined);
  }

  #naming(polled: Polled[]): Input<"acknowledge"> {
    const { tenant_key, subscription_key } = this.#input;
    return { tenant_key, subscription_key, webhook_keys: polled.map(({ webhook_key }) => webhook_key) };
  }

  #survive(error: unknown): undefined {
    if (!(error instanceof ReknockError)) throw error;
    const { status = 500 } = error;
    if (status < 500 && status !== 408 && status !== 429) throw error;
    this.#options.onError?.(error);
    return undefined;
  }
}
