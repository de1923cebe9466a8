import TinyQueue from "tinyqueue";
import { together } from "../../async/together.ts";
import { type Arrival, nextLookAt, type Runner } from "../../model/runner.ts";
import type { SubscriptionRef } from "../../model/subscription.ts";
import { type Clock, NEVER } from "../../model/time.ts";
import { scanEndpointDue } from "../../store/due.ts";
import { take } from "../../store/streams.ts";
import type { Table } from "../../store/table.ts";
import { scanEndpoint } from "../../store/unsent.ts";

const PAGE_SIZE = 100;

/** A webhook that may need the runner. Its row decides. */
export interface Candidate {
  id: string;
  /** It was announced by id, so its row may not have been written yet. */
  announced?: true;
  /** It is wanted for an extra attempt. */
  extra?: "probe" | "catch_up";
}

interface Timed extends Candidate, Arrival {
  /** This step put it here, so no index is known to show it. */
  own?: true;
}

/** One pass over an index. `last` is the latest entry read. */
interface Pass<T> {
  startedAt: number;
  entries?: AsyncIterator<T>;
  last?: T;
}

const nameOf = ({ id, dueAt }: Arrival): string => `${id} ${dueAt}`;

/** What an endpoint has waiting, read a page at a time: its queue by age, and everything else by when it is due. */
export class Backlog {
  announcedAt?: number;
  private queued = new TinyQueue<string>();
  private readonly timed = new TinyQueue<Timed>([], (a, b) => a.dueAt - b.dueAt || (a.id < b.id ? -1 : 1));
  /** Absent while the queue is on hold. */
  private queuePass?: Pass<{ id: string }>;
  private duePass: Pass<Arrival>;
  /** Each index entry and each announcement is looked at once in a step. */
  private readonly seen = new Set<string>();
  private readonly heard = new Map<string, "waiting" | "taken">();

  constructor(
    private readonly call: { table: Table; clock: Clock },
    private readonly endpoint: SubscriptionRef,
  ) {
    this.duePass = this.newDuePass();
  }

  private newDuePass(): Pass<Arrival> {
    return {
      startedAt: this.call.clock.now(),
      entries: scanEndpointDue(this.call.table, this.endpoint, PAGE_SIZE),
    };
  }

  private newQueuePass(): Pass<{ id: string }> {
    const entries = scanEndpoint(this.call.table, this.endpoint, { groups: ["held"], expect: PAGE_SIZE });
    return { startedAt: this.call.clock.now(), entries };
  }

  holdQueue(held: boolean): void {
    if (held === (this.queuePass === undefined)) return;
    this.queuePass = held ? undefined : this.newQueuePass();
    this.queued = new TinyQueue<string>();
    for (const name of this.seen) if (!name.includes(" ")) this.seen.delete(name);
  }

  /** Takes in what has been announced to the runner. */
  hear({ expected, announcedAt }: Runner): void {
    if (announcedAt !== undefined) this.expectUnnamed(announcedAt);
    for (const arrival of expected.filter((one) => !this.heard.has(nameOf(one)))) {
      this.heard.set(nameOf(arrival), "waiting");
      this.timed.push({ ...arrival, announced: true });
    }
  }

  /** Something may appear in the indexes from `at` on. */
  expectUnnamed(at: number): void {
    this.announcedAt = Math.max(at, this.announcedAt ?? 0);
  }

  /** A webhook that this step has left with a time to come back to it. */
  addTimed(arrival: Arrival): void {
    this.seen.add(nameOf(arrival));
    this.timed.push({ ...arrival, own: true });
  }

  /** A webhook that this step has left in the queue. The index may not show it by the time that the step ends. */
  addQueued(id: string): void {
    if (!this.queuePass) return;
    this.queued.push(id);
    this.expectUnnamed(this.call.clock.now());
  }

  private lookAtFor(pass: Pass<unknown> | undefined): number {
    return pass ? nextLookAt(this.announcedAt, pass.startedAt) : NEVER;
  }

  /** When the indexes should be read again from their start. */
  get lookAt(): number {
    return Math.min(this.lookAtFor(this.queuePass), this.lookAtFor(this.duePass));
  }

  /** Whether the index may hold a webhook older than `id` that has not been read yet. */
  private isAhead(id: string): boolean {
    return this.queuePass?.entries !== undefined && id > (this.queuePass.last?.id ?? "");
  }

  private queueNeedsPage(): boolean {
    return (
      this.queuePass?.entries !== undefined &&
      (this.queued.length < PAGE_SIZE || this.isAhead(this.queued.peek() ?? ""))
    );
  }

  private dueNeedsPage(): boolean {
    const { entries, last } = this.duePass;
    return (
      entries !== undefined && (last === undefined || this.nextDueAt > last.dueAt || this.timed.length === 0)
    );
  }

  /** Starts any pass that is due, and says whether there is anything for `read` to do. */
  needsReading(now: number): boolean {
    if (!this.queuePass?.entries && this.lookAtFor(this.queuePass) <= now)
      this.queuePass = this.newQueuePass();
    const pastNow = !this.duePass.entries || (this.duePass.last?.dueAt ?? 0) > now;
    if (pastNow && this.lookAtFor(this.duePass) <= now) this.duePass = this.newDuePass();
    return this.queueNeedsPage() || this.dueNeedsPage();
  }

  private async readPage<T>(
    pass: Pass<T>,
    nameFor: (entry: T) => string,
    add: (entry: T) => void,
  ): Promise<void> {
    const entries = pass.entries ? await take(pass.entries, PAGE_SIZE) : [];
    if (pass !== this.queuePass && pass !== this.duePass) return;
    pass.last = entries.at(-1) ?? pass.last;
    if (entries.length < PAGE_SIZE) pass.entries = undefined;
    for (const entry of entries.filter((one) => !this.seen.has(nameFor(one)))) {
      this.seen.add(nameFor(entry));
      add(entry);
    }
  }

  async read(): Promise<void> {
    const { queuePass, duePass } = this;
    await together([
      queuePass &&
        this.queueNeedsPage() &&
        this.readPage(
          queuePass,
          ({ id }) => id,
          ({ id }) => this.queued.push(id),
        ),
      this.dueNeedsPage() && this.readPage(duePass, nameOf, (arrival) => this.timed.push(arrival)),
    ]);
  }

  /** The soonest time that anything outside the queue is due. */
  get nextDueAt(): number {
    return this.timed.peek()?.dueAt ?? NEVER;
  }

  /** Whether there are webhooks in the queue, or there may be some that have not been read. */
  get hasQueue(): boolean {
    return this.queued.length > 0 || this.queuePass?.entries !== undefined;
  }

  get hasUnreadDue(): boolean {
    return this.dueNeedsPage();
  }

  /** The id of the oldest webhook that is ready to go. */
  peek(now: number): string | undefined {
    const dueId = this.nextDueAt <= now ? this.timed.peek()?.id : undefined;
    const [id] = [dueId, this.queued.peek()].sort();
    return id === undefined || this.isAhead(id) ? undefined : id;
  }

  /** Removes the webhook that `peek` has just named. */
  take(id: string): Candidate {
    if (this.queued.peek() !== id) return this.takeDue(NEVER) ?? { id };
    this.queued.pop();
    return { id };
  }

  takeDue(by: number): Candidate | undefined {
    const next = this.nextDueAt <= by ? this.timed.pop() : undefined;
    if (next?.announced) this.heard.set(nameOf(next), "taken");
    return next;
  }

  /** Those of the runner's announcements that this step has not dealt with. */
  stillExpected({ expected }: Runner): Arrival[] {
    return expected.filter((arrival) => this.heard.get(nameOf(arrival)) !== "taken");
  }

  /** What the next step must be told of, because only this one knows. */
  get ownArrivals(): Arrival[] {
    return this.timed.data.filter(({ own }) => own).map(({ id, dueAt }) => ({ id, dueAt }));
  }
}
