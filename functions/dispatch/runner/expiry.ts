import { together } from "../../async/together.ts";
import { ALL_IDS, createdAtOf, idAfter } from "../../model/ids.ts";
import { SECOND_MS } from "../../model/time.ts";
import { MAX_HOLD_MS } from "../../model/webhook.ts";
import { take } from "../../store/streams.ts";
import { QUEUED_GROUPS, scanEndpoint } from "../../store/unsent.ts";
import { postpone } from "./keep.ts";
import type { StepState } from "./state.ts";

const PAGE_SIZE = 50;
const RETRY_AFTER_MS = 5 * SECOND_MS;

/**
 * Deals with the next few webhooks that have been queued since their creation 7 days ago. They have no entry
 * in the due index, which saves two write units each, and are found by their ids instead.
 */
export async function expireOldest(step: StepState): Promise<void> {
  const { call, subscription } = step;
  const from = step.expiry?.from ?? ALL_IDS.from;
  const page = await take(
    scanEndpoint(call.table, subscription, { groups: QUEUED_GROUPS, from, expect: PAGE_SIZE }),
    PAGE_SIZE,
  );
  const now = call.clock.now();
  const old = page.filter(({ id }) => createdAtOf(id) + MAX_HOLD_MS <= now);
  const done = await together(old.map(({ id }) => postpone(step, { id })));
  // One that is being sent, with no hold in its way, needs nothing more.
  if (step.isHeld && done.includes(false)) {
    step.expiry = { from, at: now + RETRY_AFTER_MS };
    return;
  }
  const [last, next] = [old.at(-1), page[old.length]];
  const afterAll = old.length === PAGE_SIZE ? now : now + MAX_HOLD_MS / 2;
  step.expiry = {
    from: last ? idAfter(last.id) : from,
    at: next ? createdAtOf(next.id) + MAX_HOLD_MS : afterAll,
  };
}
