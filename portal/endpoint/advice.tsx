import type { VNode } from "preact";
import { type Endpoint, updateEndpoint } from "../api.ts";
import { formatDue, formatNumber, parseTime } from "../format.ts";
import { useAction } from "../hooks.ts";
import type { Stats } from "../log/stats.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { endpointHref } from "../router.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice, Problem } from "../ui/notices.tsx";
import { healthOf, isBroken, LOOKS, lastFailureOf, paceOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

interface AdviceProps {
  endpoint: Endpoint;
  totals?: Stats["totals"];
  /** It can be sent a test event. */
  pings: boolean;
  withCause: boolean;
}

/** What waits for it, and when it is next looked at. The counts are left out while they cannot be had. */
function Waiting({ endpoint, totals }: AdviceProps): VNode {
  const { waiting_since, next_check_at } = endpoint;
  const { on_queue = 0, pending_shipment = 0 } = totals ?? {};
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
function outlookOf({ endpoint, pings }: AdviceProps): string {
  const { status, catch_up } = endpoint;
  const { automatic, onSchedule } = textFor(endpoint).flow;
  const steps = session.readOnly
    ? [t.common.passOn]
    : [pings && session.isOwner ? t.flow.sooner : "", status === "ERROR" ? t.flow.recover : ""];
  return [catch_up ? automatic : onSchedule, ...steps].join(" ");
}

/** How an endpoint is doing and why, unless all is well. */
export function Advice(props: AdviceProps): VNode | null {
  const { endpoint, withCause } = props;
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
          session.isOwner && (
            <Button busy={action.busy} onClick={activate}>
              {status === "DISABLED" ? t.endpoint.enable : t.endpoint.activate}
            </Button>
          )
        }
      >
        {failure && (
          <p>
            {t.log.lastError}: <strong>{failure[0]}</strong>. {failure[1]}{" "}
            {endpoint.role_arn && (
              <a href={`${endpointHref(endpoint.subscription_key)}/setup`}>{t.destinations.seeSetup}</a>
            )}
          </p>
        )}
        <p>
          {textFor(endpoint).flow.advice[health]} {pace}
        </p>
        <Waiting {...props} />
        {broken && <p>{outlookOf(props)}</p>}
      </Notice>
      <Problem error={action.error} />
    </>
  );
}
