import type { VNode } from "preact";
import type { Endpoint, Webhook } from "../api.ts";
import { t } from "../preferences.ts";
import type { Text } from "../text/en.ts";
import { explain } from "../text/explain.ts";
import type { Explanation } from "../text/failures-en.ts";
import { Icon, type IconName } from "./icon.tsx";
import type { Tone } from "./notices.tsx";

type Health = keyof Text["health"];
type State = keyof Text["states"];

export const LOOKS: Record<Health | State, { tone: Tone; icon: IconName }> = {
  ACTIVE: { tone: "good", icon: "good" },
  FAILING: { tone: "warn", icon: "warn" },
  PENDING: { tone: "warn", icon: "clock" },
  ERROR: { tone: "bad", icon: "bad" },
  DISABLED: { tone: "neutral", icon: "pause" },
  sent: { tone: "good", icon: "good" },
  failed: { tone: "bad", icon: "bad" },
  pending_shipment: { tone: "warn", icon: "again" },
  on_queue: { tone: "neutral", icon: "clock" },
  held: { tone: "neutral", icon: "pause" },
};

export function healthOf({ status, failing_since }: Endpoint): Health {
  return status === "ACTIVE" && failing_since ? "FAILING" : status;
}

/** A webhook that awaits a retry keeps its status until the retry falls due, though `endpoint` will hold it then. */
export function stateOf({ status, held }: Webhook, endpoint?: Endpoint): State {
  const stopped = status === "pending_shipment" && endpoint && endpoint.status !== "ACTIVE";
  return held || stopped ? "held" : status;
}

/** A description may run to 1,000 characters, and this goes into headings. */
const MAX_NAME_LETTERS = 60;

export function nameOf({ description, url }: Endpoint): string {
  const name = description.trim() || new URL(url).host;
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  return letters.length > MAX_NAME_LETTERS ? `${letters.slice(0, MAX_NAME_LETTERS).join("").trim()}…` : name;
}

export function lastFailureOf({ last_error, last_error_code }: Webhook): Explanation | undefined {
  return last_error ? explain(t.failures, last_error_code, last_error) : undefined;
}

export function Badge({ of }: { of: Health | State }): VNode {
  return (
    <span class={`badge ${LOOKS[of].tone}`}>
      <Icon name={LOOKS[of].icon} />
      {{ ...t.health, ...t.states }[of]}
    </span>
  );
}
