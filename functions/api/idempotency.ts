import { hash } from "node:crypto";
import { Unavailable } from "../aws/fault.ts";
import type { Tenant } from "../model/tenant.ts";
import { DAY_MS } from "../model/time.ts";
import { ApiError, invalid } from "../requests/errors.ts";
import { claimKey, updateKey } from "../store/idempotency.ts";
import { bestEffort } from "../telemetry/telemetry.ts";
import type { ApiContext } from "./context.ts";
import type { Reply } from "./gateway.ts";
import type { RouteRequest } from "./route.ts";

const KEEP_MS = DAY_MS;
const MAX_KEY_LENGTH = 255;
/** A larger answer is not kept. Doing the plan again gives it. */
const MAX_KEPT_ANSWER_LENGTH = 64 * 1024;

interface Work<Plan> {
  tenant: Tenant;
  /** Everything random that the work needs, such as new keys. It must survive JSON. */
  plan: Plan;
  /** With false, a repeat gets its answer by doing the plan again. */
  keepsAnswer?: boolean;
  /** Must have its effect once, however often it runs with one plan. */
  run(plan: Plan): Promise<Reply>;
}

/**
 * Under an `Idempotency-Key`, the plan is stored before the work and the answer after it. A repeat gets
 * that answer or, if the first request died or is still running, carries out the same plan.
 */
export async function idempotently<Plan>(
  call: ApiContext,
  { gateway, body }: RouteRequest<unknown, unknown>,
  { tenant, plan, keepsAnswer = true, run }: Work<Plan>,
): Promise<Reply> {
  const key = gateway.headers["idempotency-key"]?.trim();
  if (!key) return run(plan);
  if (key.length > MAX_KEY_LENGTH)
    throw invalid("Idempotency-Key", `must have at most ${MAX_KEY_LENGTH} characters`);

  const now = call.clock.now();
  const name = hash("sha256", key);
  const owner = `${tenant.id}#${name}`;
  const fingerprint = hash(
    "sha256",
    JSON.stringify([key, gateway.rawPath.toLowerCase().replace(/\/$/, ""), body]),
  );
  const sealed = await call.keyring.seal({ plan }, owner);
  const record = await claimKey(
    call.table,
    { tenantId: tenant.id, name, fingerprint, sealed, expiresAt: now + KEEP_MS },
    now,
  );
  if (!record) throw new Unavailable("An idempotency key was deleted while in use");
  if (record.fingerprint !== fingerprint) throw new ApiError("keyReused");

  const first = await call.keyring.open<{ plan: Plan; reply?: Reply }>(record.sealed, owner);
  if (first.reply) return first.reply;
  const reply = await run(first.plan);
  if (keepsAnswer && (reply.body?.length ?? 0) <= MAX_KEPT_ANSWER_LENGTH) {
    const answered = await call.keyring.seal({ plan: first.plan, reply }, owner);
    await bestEffort(call, "keep answer", updateKey(call.table, { ...record, sealed: answered }));
  }
  return reply;
}
