import { type Answer, get } from "../api.ts";
import { gapForRows, LIVE_MS, type Resource, useResource } from "../hooks.ts";

export type Stats = Answer<"Stats">;

/**
 * A page asks once for all of its figures, over the whole history, since an event of any age can be outstanding.
 * The API reads each outstanding row, so the more there are, the less often it is asked.
 */
export function useStats(subscription_key?: string, wanted = true): Resource<Stats> {
  return useResource(
    wanted ? "stats" : undefined,
    () => get<Stats>("/v1/stats", { subscription_key }),
    ({ outstanding, data }) => gapForRows(outstanding + data.length, (outstanding > 0 ? 2 : 3) * LIVE_MS),
  );
}
