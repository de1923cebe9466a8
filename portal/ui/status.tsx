import type { VNode } from "preact";
import type { Endpoint, Webhook } from "../api.ts";
import { addressOf } from "../destination.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import type { Text } from "../text/en.ts";
import { explain, isLapse } from "../text/explain.ts";
import type { Explanation } from "../text/failures-en.ts";
import { Icon, type IconName } from "./icon.tsx";
import type { Tone } from "./notices.tsx";

type Health = keyof Text["health"];
type State = keyof Text["states"];
type Wait = keyof Text["flow"]["waits"];

export const LOOKS: Record<Health | State, { tone: Tone; icon: IconName }> = {
  ACTIVE: { tone: "good", icon: "good" },
  REFUSED: { tone: "warn", icon: "warn" },
  PACED: { tone: "neutral", icon: "clock" },
  CATCHING_UP: { tone: "good", icon: "again" },
  DOWN: { tone: "bad", icon: "bad" },
  FAILING: { tone: "warn", icon: "warn" },
  PENDING: { tone: "warn", icon: "clock" },
  ERROR: { tone: "bad", icon: "bad" },
  DISABLED: { tone: "neutral", icon: "pause" },
  sent: { tone: "good", icon: "good" },
  failed: { tone: "bad", icon: "bad" },
  pending_shipment: { tone: "warn", icon: "again" },
  on_queue: { tone: "neutral", icon: "clock" },
  held: { tone: "neutral", icon: "pause" },
  recovered: { tone: "mended", icon: "check" },
  cancelled: { tone: "dropped", icon: "stop" },
};

export function healthOf(endpoint: Endpoint): Health {
  const { status, flow, flow_reason, failing_since, last_error, waiting_since } = endpoint;
  if (status !== "ACTIVE") return status;
  if (flow === "down") return "DOWN";
  if (failing_since) return "FAILING";
  if (flow_reason === "catching_up") return "CATCHING_UP";
  // An endpoint with a limit is always paced, which matters only while something waits.
  if (flow === "paced" && (flow_reason !== "limit" || waiting_since)) return "PACED";
  return last_error ? "REFUSED" : "ACTIVE";
}

/** Its owner has something to fix. */
export const isBroken = (health: Health): boolean => ["FAILING", "DOWN", "PENDING", "ERROR"].includes(health);

/** Why requests to it are paced, if they are. */
export function paceOf(endpoint: Endpoint): string | undefined {
  const { status, flow_reason } = endpoint;
  if (status !== "ACTIVE" || flow_reason === "outage" || flow_reason === "catching_up") return undefined;
  return flow_reason ? textFor(endpoint).flow.reasons[flow_reason] : undefined;
}

/** In ERROR, retries go on unless the outage is a wide one, and by then they are all held already. */
const RETRY_HOLDS: Partial<Record<Health, Wait>> = {
  DOWN: "down",
  PENDING: "pending",
  DISABLED: "disabled",
};

export const holdsWebhooks = ({ status, flow }: Endpoint): boolean => status !== "ACTIVE" || flow === "down";

/** One that awaits a retry has no `wait_reason` until the retry falls due, though `endpoint` will hold it then. */
export function waitOf({ status, wait_reason }: Webhook, endpoint?: Endpoint): Wait | undefined {
  if (status === "on_queue" && !wait_reason && endpoint?.type === "poll") return "leased";
  if (status === "on_queue") return wait_reason ?? "queued";
  if (status !== "pending_shipment" || !endpoint) return undefined;
  return endpoint.paused ? "paused" : RETRY_HOLDS[healthOf(endpoint)];
}

export function stateOf(webhook: Webhook, endpoint?: Endpoint): State {
  if (webhook.status === "failed" && webhook.resolved_by) return "recovered";
  if (webhook.failure_reason === "cancelled") return "cancelled";
  const wait = waitOf(webhook, endpoint);
  return wait && !["queued", "paced", "order", "leased"].includes(wait) ? "held" : webhook.status;
}

/** A description may run to 1,000 characters, and this goes into headings. */
const MAX_NAME_LETTERS = 60;

function defaultNameOf({ url, target_arn, subscription_key }: Endpoint): string {
  if (url) return new URL(url).host;
  return (
    target_arn?.replace(/^.*:(event-bus\/)?/, "") ??
    `${t.destinations.types.poll} ${subscription_key.slice(-6)}`
  );
}

/** Where its webhooks go, in one line. */
export const whereOf = (endpoint: Endpoint): string => addressOf(endpoint) || t.destinations.polled;

export function nameOf(endpoint: Endpoint): string {
  const name = endpoint.description.trim() || defaultNameOf(endpoint);
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  return letters.length > MAX_NAME_LETTERS ? `${letters.slice(0, MAX_NAME_LETTERS).join("").trim()}…` : name;
}

export function lastFailureOf(
  failed: Webhook | Endpoint,
  words = textFor("type" in failed ? failed : undefined),
): Explanation | undefined {
  const { last_error, last_error_code } = failed;
  if (!last_error) return undefined;
  return explain(
    (isLapse(last_error) ? textFor({ type: "poll" }) : words).failures,
    last_error_code,
    last_error,
  );
}

export function Badge({ of }: { of: Health | State }): VNode {
  return (
    <span class={`badge ${LOOKS[of].tone}`}>
      <Icon name={LOOKS[of].icon} />
      {{ ...t.health, ...t.states }[of]}
    </span>
  );
}
