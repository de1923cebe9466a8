import type { VNode } from "preact";
import { type Answer, type Endpoint, get, updateEndpoint } from "../api.ts";
import { formatDue, formatNumber, parseTime } from "../format.ts";
import { LIVE_MS, useAction, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice, Problem } from "../ui/notices.tsx";
import { healthOf, isBroken, LOOKS, lastFailureOf, paceOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

/** What waits for it, and when it is next looked at. The counts are left out while they cannot be had. */
function Waiting({ endpoint }: { endpoint: Endpoint }): VNode {
  const { subscription_key, waiting_since, next_check_at } = endpoint;
  const stats = useResource(
    "stats",
    () => get<Answer<"Stats">>("/v1/stats", { subscription_key }),
    2 * LIVE_MS,
  );
  const { on_queue = 0, pending_shipment = 0 } = stats.data?.totals ?? {};
  return (
    <ul class="figures">
      {(on_queue > 0 || waiting_since) && (
        <li>
          {t.flow.waiting(on_queue > 0 ? formatNumber(on_queue) : "…")}
          {waiting_since && (
            <>
              , {t.flow.oldest} <Time at={waiting_since} detail="minute" />
            </>
          )}
        </li>
      )}
      {pending_shipment > 0 && <li>{t.flow.retrying(formatNumber(pending_shipment))}</li>}
      {next_check_at && (
        <li>
          {t.flow.nextCheck}: <Time at={next_check_at} /> ({formatDue(parseTime(next_check_at))})
        </li>
      )}
    </ul>
  );
}

/** What follows a repair, and what the reader can do. */
function outlookOf({ status, catch_up }: Endpoint): string {
  const steps = session.readOnly
    ? [t.common.passOn]
    : [t.flow.sooner, status === "ERROR" ? t.flow.recover : ""];
  return [catch_up ? t.flow.automatic : t.flow.onSchedule, ...steps].join(" ");
}

/** How an endpoint is doing and why, unless all is well. */
export function Advice({ endpoint, withCause }: { endpoint: Endpoint; withCause: boolean }): VNode | null {
  const action = useAction();
  const health = healthOf(endpoint);
  if (health === "ACTIVE") return null;
  const { status, failing_since, status_changed_at } = endpoint;
  const broken = isBroken(health);
  const since = (broken && failing_since) || (status !== "ACTIVE" && status_changed_at);
  const failure = status !== "DISABLED" && withCause && lastFailureOf(endpoint);
  const pace = paceOf(endpoint);
  const activate = (): Promise<void> => action.run(() => updateEndpoint(endpoint, { status: "ACTIVE" }));
  return (
    <>
      <Notice
        {...LOOKS[health]}
        title={
          <>
            {t.health[health]}{" "}
            {since && (
              <>
                {t.endpoint.since} <Time at={since} detail="minute" />
              </>
            )}
          </>
        }
        action={
          status !== "ACTIVE" &&
          !session.readOnly && (
            <Button busy={action.busy} onClick={activate}>
              {status === "DISABLED" ? t.endpoint.enable : t.endpoint.activate}
            </Button>
          )
        }
      >
        {failure && (
          <p>
            {t.log.lastError}: <strong>{failure[0]}</strong>. {failure[1]}
          </p>
        )}
        <p>
          {t.flow.advice[health]} {pace}
        </p>
        <Waiting key={health} endpoint={endpoint} />
        {broken && <p>{outlookOf(endpoint)}</p>}
      </Notice>
      <Problem error={action.error} />
    </>
  );
}
