import type { Endpoint } from "../../api.ts";
import { formatDuration, MINUTE_MS, parseTime } from "../../format.ts";
import { Badge, healthOf, isBroken, lastFailureOf } from "../../ui/status.tsx";
import { Time } from "../../ui/time.tsx";
import type { Column } from "./table.tsx";

function since(endpoint: Endpoint): string | undefined {
  return isBroken(healthOf(endpoint)) ? (endpoint.failing_since ?? endpoint.status_changed_at) : undefined;
}

function age(time: string): string {
  const minutes = Math.floor((Date.now() - parseTime(time)) / MINUTE_MS);
  return minutes < 1 ? "under a minute" : formatDuration(minutes * MINUTE_MS);
}

/** How an endpoint is doing, since when, and why. */
export const HEALTH_COLUMNS: Column<Endpoint>[] = [
  [
    "State",
    (endpoint) => (
      <>
        <Badge of={healthOf(endpoint)} />
        {endpoint.paused && <small class="muted">Paused</small>}
      </>
    ),
  ],
  [
    "Failing since",
    (endpoint) => {
      const time = since(endpoint);
      return (
        time && (
          <>
            <Time at={time} detail="minute" />
            <small class="muted">{age(time)}</small>
          </>
        )
      );
    },
  ],
  [
    "Why",
    (endpoint) =>
      endpoint.last_error && (
        <>
          {lastFailureOf(endpoint)?.[0]}
          {endpoint.last_error_code !== "http_status" && <small class="muted">{endpoint.last_error}</small>}
        </>
      ),
  ],
];
