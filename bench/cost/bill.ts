import type { Serverless } from "../contenders/contender.ts";
import type { PublishRequest } from "../harness/events.ts";
import { cpuMsOf, type Hosted, MEMORY_MB } from "../harness/hosted.ts";
import { sum } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { type Counts, difference, type Meter } from "./meter.ts";
import { PRICES } from "./prices.ts";

const GB = 1024 ** 3;
/** Lambda gives a whole vCPU at this size, and less in proportion below it. */
const ONE_VCPU_MB = 1769;
const GATEWAY_CHUNK_BYTES = 512 * 1024;
const LOG_LINE_OVERHEAD_BYTES = 26;

/** What the work itself reports, since no stand-in sees it. */
export interface Edge {
  gatewayRequests: number;
  answerBytes: number;
  /** The publisher's sends, and Lambda's receives and deletes. */
  queueRequests: number;
  /** Those of `queueRequests` that carry a message group. */
  fairRequests: number;
}

type Compute = Hosted["totals"] & { cpuMs: number; sentBytes: number };

export type Used = Counts & Compute & Edge;

export interface Watched {
  meter: Meter;
  functions: Hosted[];
  receiver: Receiver;
}

async function snapshot({ meter, functions, receiver }: Watched): Promise<Counts & Compute> {
  const cpuMs = await cpuMsOf(functions);
  const total = (name: keyof Hosted["totals"]): number => sum(functions.map(({ totals }) => totals[name]));
  return {
    ...meter.read(),
    cpuMs,
    sentBytes: receiver.bytes,
    invocations: total("invocations"),
    durationMs: total("durationMs"),
    logBytes: total("logBytes"),
    logLines: total("logLines"),
  };
}

export async function usedBy(watched: Watched, work: (edge: Edge) => Promise<unknown>): Promise<Used> {
  const edge = { gatewayRequests: 0, answerBytes: 0, queueRequests: 0, fairRequests: 0 };
  const before = await snapshot(watched);
  await work(edge);
  return { ...difference(await snapshot(watched), before), ...edge };
}

export async function overHttp(contender: Serverless, request: PublishRequest, edge: Edge): Promise<void> {
  const { result } = await contender.publish(request);
  edge.gatewayRequests += Math.ceil(Buffer.byteLength(request.body) / GATEWAY_CHUNK_BYTES);
  edge.answerBytes += Buffer.byteLength(result.body ?? "");
}

/** The time taken here, with the part that was CPU stretched to the function's share of a core. */
function billedMs({ durationMs, cpuMs }: Used): number {
  return durationMs + cpuMs * (ONE_VCPU_MB / MEMORY_MB - 1);
}

/** Dollars by part. What is stored is kept for a month, which is the default retention. */
export function billOf(used: Used): Record<string, number> {
  const logGb = (used.logBytes + used.logLines * LOG_LINE_OVERHEAD_BYTES) / GB;
  return {
    Writes: used.writeUnits * PRICES.writeUnit,
    Reads: used.readUnits * PRICES.readUnit,
    "Storage, backup":
      ((used.tableBytes + used.indexBytes) * PRICES.tableGbMonth + used.tableBytes * PRICES.backupGbMonth) /
      GB,
    Lambda:
      used.invocations * PRICES.lambdaRequest +
      (billedMs(used) / 1000) * (MEMORY_MB / 1024) * PRICES.lambdaGbSecond,
    "API, queues":
      used.gatewayRequests * PRICES.gatewayRequest +
      (used.sqsSends + used.queueRequests) * PRICES.sqsRequest +
      (used.fairSends + used.fairRequests) * PRICES.fairQueueRequest +
      used.schedules * PRICES.schedule +
      used.secretReads * PRICES.secretRequest,
    Logs: logGb * (PRICES.logGb + PRICES.logGbMonth),
    Transfer: ((used.sentBytes + used.answerBytes) / GB) * PRICES.transferOutGb,
  };
}

export function totalOf(used: Used): number {
  return sum(Object.values(billOf(used)));
}
