import { type PatternWarning, patternWarnings } from "../catalogue/warnings.ts";
import { PLATFORM_TENANT, type Tenant } from "../model/tenant.ts";
import { refusal } from "../requests/errors.ts";
import { readIsComplete } from "../store/event-types.ts";
import type { ApiContext } from "./context.ts";
import type { Reply } from "./gateway.ts";

/** Refuses what it would warn of, if the catalogue is complete. The notices that `_platform` gets are in no catalogue. */
export async function checkPatterns(
  call: ApiContext,
  tenant: Tenant,
  patterns: string[] | undefined,
  earlier: string[] = [],
): Promise<PatternWarning[]> {
  if (!patterns || tenant.key === PLATFORM_TENANT) return [];
  const warnings = await patternWarnings(call, patterns, earlier);
  if (warnings.length > 0 && (await readIsComplete(call.table))) throw refusal("invalid", warnings);
  return warnings;
}

export function withWarnings(reply: Reply, warnings: PatternWarning[]): Reply {
  if (warnings.length === 0) return reply;
  return { ...reply, body: JSON.stringify({ ...JSON.parse(String(reply.body)), warnings }) };
}
