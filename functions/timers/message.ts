import { hash } from "node:crypto";
import * as z from "zod";
import { once } from "../async/once.ts";
import { FORMAT_VERSION } from "../config/version.ts";
import { TIMER_KINDS, type Timer } from "../model/timer.ts";

// Only the worker reads timers, so no other function's cold start builds this.
const messageSchema = once(() =>
  z.object({
    v: z.int().min(1).max(FORMAT_VERSION),
    kind: z.enum(TIMER_KINDS),
    space: z.string(),
    key: z.string(),
    armedFor: z.number(),
  }),
);

export function encodeTimer({ kind, tenantId, key }: Timer, armedFor: number): string {
  return JSON.stringify({ v: FORMAT_VERSION, kind, space: tenantId, key, armedFor });
}

/** The same timer gets the same name, so arming it again costs nothing more. */
export function scheduleNameOf(timer: Timer, armedFor: number): string {
  return hash("sha256", encodeTimer(timer, armedFor));
}

export function decodeTimer(body: string): Timer & { armedFor: number } {
  const { kind, space, key, armedFor } = messageSchema().parse(JSON.parse(body));
  return { kind, tenantId: space, key, armedFor };
}
