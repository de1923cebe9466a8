import type { Outcome } from "../../model/outcome.ts";
import { SECOND_MS } from "../../model/time.ts";
import type { Gate } from "./gate.ts";

/** Half of the time that a lease allows before its request must start. */
const MAX_WAIT_MS = 5 * SECOND_MS;

/** Starts a request through the gate, or returns undefined if it must not be made after all. */
type Start = () => Promise<Outcome> | undefined;

export interface Ticket {
  ready?: { since: number; start: Start; resolve(outcome: ReturnType<Start>): void };
}

/** Webhooks on their way to the gate. Their claims finish in any order, and they go in the order they joined. */
export class Line {
  private tickets: Ticket[] = [];

  constructor(
    private readonly gate: Gate,
    private readonly onReady: () => void,
  ) {}

  get length(): number {
    return this.tickets.length;
  }

  join({ first }: { first: boolean }): Ticket {
    const ticket = {};
    if (first) this.tickets.unshift(ticket);
    else this.tickets.push(ticket);
    return ticket;
  }

  leave(ticket: Ticket): void {
    const index = this.tickets.indexOf(ticket);
    if (index >= 0) this.tickets.splice(index, 1);
    this.onReady();
  }

  /** Resolves to the request's outcome, or to undefined if it was turned away. */
  wait(ticket: Ticket, now: number, start: Start): Promise<Outcome | undefined> {
    return new Promise((resolve) => {
      ticket.ready = { since: now, start, resolve };
      this.onReady();
    });
  }

  /** Starts every request whose turn has come, and turns away those whose turn will come too late. */
  move(now: number): void {
    for (let head = this.tickets[0]; head?.ready && this.gate.isOpen(now); head = this.tickets[0]) {
      this.tickets.shift();
      head.ready.resolve(head.ready.start());
    }
    if (this.tickets.length > 0) this.turnAway(this.gate.shutUntil(now) - MAX_WAIT_MS);
  }

  turnAway(readyBefore: number): void {
    this.tickets = this.tickets.filter(({ ready }) => {
      const stays = !ready || ready.since >= readyBefore;
      if (!stays) ready.resolve(undefined);
      return stays;
    });
  }
}
