import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { built, OUTPUT_FOLDER } from "./bundles.ts";
import { serverCertificate } from "./certificates.ts";
import { SkippingClock } from "./clock.ts";
import type { Ask, Invoked } from "./host.ts";
import type { Usage } from "./usage.ts";

/** The deployed default. */
export const MEMORY_MB = 512;

/** A heap that fits the function's memory, as in Lambda, rather than this machine's. */
const HEAP_FLAGS = ["--max-semi-space-size=25", "--max-old-space-size=461"];
const PROFILE_FLAGS = process.env.BENCH_PROFILE ? ["--cpu-prof", `--cpu-prof-dir=${OUTPUT_FOLDER}`] : [];

interface Reply {
  id: number;
  answer?: unknown;
  error?: string;
}

interface Options {
  timeoutMs?: number;
  flags?: string[];
  clock?: SkippingClock;
}

/** A bundle in a process of its own, so that its CPU time and memory are counted apart from all else. */
export class Hosted {
  readonly totals = { invocations: 0, durationMs: 0, logBytes: 0, logLines: 0 };
  /** Invocations under way. */
  running = 0;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private readonly ready: Promise<unknown>;
  private readonly timeoutMs: number;
  private readonly clock: SkippingClock;
  private lastId = 0;

  constructor(
    bundle: string,
    env: Record<string, string>,
    { timeoutMs = 29_000, flags = [], clock = new SkippingClock() }: Options = {},
  ) {
    this.timeoutMs = timeoutMs;
    this.clock = clock;
    this.child = fork(built("host.mjs"), [bundle], {
      env: { ...env, NODE_EXTRA_CA_CERTS: serverCertificate().file },
      execArgv: [...HEAP_FLAGS, ...PROFILE_FLAGS, ...flags],
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    });
    this.child.stdout?.on("data", (chunk: Buffer) => {
      this.totals.logBytes += chunk.length;
      const lines = chunk.toString().split("\n");
      this.totals.logLines += lines.length - 1;
      // A fault, such as a call that timed out on a busy machine, puts the figures in doubt.
      for (const line of lines) if (line.includes('"fault"')) console.error(line.slice(0, 400));
    });
    this.child.on("message", (reply: Reply) => this.waiting.get(reply.id)?.(reply));
    this.child.on("exit", () => {
      for (const [id, settle] of this.waiting) settle({ id, error: `${bundle} has exited` });
    });
    this.ready = this.replyTo(0);
  }

  private async replyTo(id: number): Promise<unknown> {
    const { answer, error } = await new Promise<Reply>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    if (error) throw new Error(error);
    return answer;
  }

  private async ask(ask: Ask): Promise<unknown> {
    await this.ready;
    // An event source may hand over a last batch while the process is being closed.
    if (!this.child.connected) throw new Error("The process has been closed");
    const id = ++this.lastId;
    this.child.send({ id, ask });
    return this.replyTo(id);
  }

  async invoke<Result>(event: unknown = {}): Promise<Invoked<Result>> {
    this.running++;
    this.clock.invocations++;
    try {
      const invoked = (await this.ask({
        kind: "invoke",
        event,
        timeoutMs: this.timeoutMs,
        skippedMs: this.clock.skippedMs,
      })) as Invoked<Result>;
      this.totals.invocations++;
      this.totals.durationMs += Math.ceil(invoked.durationMs);
      return invoked;
    } finally {
      this.running--;
      this.clock.invocations--;
    }
  }

  usage(): Promise<Usage> {
    return this.ask({ kind: "usage" }) as Promise<Usage>;
  }

  async close(): Promise<void> {
    await this.ready;
    if (!this.child.connected) return;
    this.waiting.clear();
    this.child.disconnect();
    await once(this.child, "exit");
  }
}

export async function cpuMsOf(processes: Hosted[]): Promise<number> {
  const usages = await Promise.all(processes.map((hosted) => hosted.usage()));
  return usages.reduce((sum, { cpuMs }) => sum + cpuMs, 0);
}
