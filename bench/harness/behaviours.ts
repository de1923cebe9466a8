import type { ServerResponse } from "node:http";
import { SECOND_MS } from "../../functions/model/time.ts";

/** How an endpoint answers. `id` is the request's `webhook-id`. */
export type Responder = (response: ServerResponse, id: string) => void;

export function answering(status: number): Responder {
  return (response) => void response.writeHead(status, { "content-length": 0 }).end();
}

function after(ms: number): Responder {
  return (response) => void setTimeout(() => response.end(), ms).unref();
}

export const BEHAVIOURS = {
  healthy: (response) => void response.end(),
  slow: after(100),
  crawling: after(10 * SECOND_MS),
  dead: answering(503),
  throttling: answering(429),
  hanging: () => undefined,
} satisfies Record<string, Responder>;

export type Behaviour = keyof typeof BEHAVIOURS | Responder;

/** Answers 503 to this share of requests, the same ones in every run, and the rest in 100 ms. */
export function failingAtRandom(share: number): Responder {
  let state = 1;
  return (response, id) => {
    state = (state * 48_271) % 2_147_483_647;
    (state / 2_147_483_647 < share ? BEHAVIOURS.dead : BEHAVIOURS.slow)(response, id);
  };
}

export interface Capacity {
  places: number;
  serviceMs: number;
  excess: "refuses" | "queues";
}

/** An endpoint that works on so many requests at a time. It also serves those whose sender has given up. */
export class LimitedEndpoint {
  /** The time that its places have spent on answers that somebody was still waiting for. */
  usefulMs = 0;
  private busy = 0;
  private readonly queue: ServerResponse[] = [];

  constructor(private readonly capacity: Capacity) {}

  readonly respond: Responder = (response, id) => {
    if (this.busy < this.capacity.places) this.serve(response);
    else if (this.capacity.excess === "queues") this.queue.push(response);
    else BEHAVIOURS.dead(response, id);
  };

  private serve(response: ServerResponse): void {
    const start = performance.now();
    this.busy++;
    setTimeout(() => {
      if (!response.destroyed) this.usefulMs += performance.now() - start;
      response.end();
      this.busy--;
      const next = this.queue.shift();
      if (next) this.serve(next);
    }, this.capacity.serviceMs).unref();
  }

  /** How much of its capacity was put to use, if that was all within `ms`. */
  shareOf(ms: number): number {
    return this.usefulMs / (this.capacity.places * ms);
  }
}
