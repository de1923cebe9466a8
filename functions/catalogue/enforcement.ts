import QuickLRU from "quick-lru";
import { perInvocation } from "../async/per-invocation.ts";
import type { Message } from "../model/event.ts";
import type { EventType, Fault } from "../model/event-type.ts";
import { getOrMake } from "../model/get-or-make.ts";
import { readEnforcing, readEventType } from "../store/event-types.ts";
import type { CatalogueContext } from "./context.ts";
import { withContent } from "./find.ts";
import { lastKnown, recall } from "./memory.ts";
import type { Validator } from "./schema/validator.ts";

const ANY_ENFORCED = "any enforced";

function isAnyEnforced(call: CatalogueContext): Promise<boolean> {
  return recall(call, ANY_ENFORCED, async () => (await readEnforcing(call.table)) !== undefined);
}

function enforcedType(call: CatalogueContext, name: string): Promise<EventType | undefined> {
  return recall(call, `type#${name.toLowerCase()}`, async () => {
    const type = await readEventType(call.table, name);
    return type?.enforce ? type : undefined;
  });
}

/** Called beside the read of an event's tenant, it has what `breachesOf` may need read in the same request. */
export function readEnforcementAhead(call: CatalogueContext, name: string): void {
  // If either fails, it fails again in `breachesOf`.
  void Promise.allSettled([isAnyEnforced(call), lastKnown(call, ANY_ENFORCED) && enforcedType(call, name)]);
}

/** By the id of their content, so none can be stale. */
const validators = new QuickLRU<string, Validator>({ maxSize: 200 });
const loads = perInvocation<Promise<Validator | undefined>>();

async function loadValidator(call: CatalogueContext, known: EventType): Promise<Validator | undefined> {
  const [type, { compileValidator }] = await Promise.all([
    withContent(call, known),
    import("./schema/validator.ts"),
  ]);
  if (!type?.enforce) return undefined;
  return getOrMake(validators, type.contentId as string, () => compileValidator(type.schema as string));
}

/** How an event breaks its type's schema, if that is enforced. */
export async function breachesOf(
  call: CatalogueContext,
  event: Pick<Message, "type" | "data">,
): Promise<Fault[]> {
  const type = (await isAnyEnforced(call)) ? await enforcedType(call, event.type) : undefined;
  if (!type?.contentId) return [];
  const validator =
    validators.get(type.contentId) ?? (await loads(call, type.contentId, () => loadValidator(call, type)));
  return validator?.(event.data.toString()) ?? [];
}
