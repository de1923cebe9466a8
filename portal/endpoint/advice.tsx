import type { VNode } from "preact";
import { type Endpoint, endpointPath, listWebhooks, request, type Webhook } from "../api.ts";
import { SLOW_MS, useAction, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { webhookHref } from "../router.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { Notice, Problem } from "../ui/notices.tsx";
import { healthOf, LOOKS, lastFailureOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

/** Asks by status, because any number of held webhooks may be newer than the last that was tried. */
async function latestFailure({ subscription_key }: Endpoint): Promise<Webhook | undefined> {
  const query = { subscription_key, page_size: "1" };
  const lists = await Promise.all(
    ["pending_shipment", "failed"].map((status) => listWebhooks({ ...query, status })),
  );
  return lists
    .flatMap(({ data }) => data)
    .sort((one, other) => other.created_at.localeCompare(one.created_at))[0];
}

function Cause({ endpoint }: { endpoint: Endpoint }): VNode | null {
  const webhook = useResource("cause", () => latestFailure(endpoint), SLOW_MS).data;
  const failure = webhook && lastFailureOf(webhook);
  if (!failure) return null;
  return (
    <p>
      {t.log.lastError}: <a href={webhookHref(webhook.webhook_key)}>{failure[0]}</a>. {failure[1]}
    </p>
  );
}

/** What an endpoint's status means, and what to do about it. */
export function Advice({ endpoint, withCause }: { endpoint: Endpoint; withCause: boolean }): VNode | null {
  const action = useAction();
  const health = healthOf(endpoint);
  if (health === "ACTIVE") return null;
  const disabled = health === "DISABLED";
  const since = (!disabled && endpoint.failing_since) || endpoint.status_changed_at;
  const activate = (): Promise<void> =>
    action.run(() => request("PATCH", endpointPath(endpoint), { status: "ACTIVE" }));
  return (
    <>
      <Notice
        {...LOOKS[health]}
        title={
          <>
            {t.health[health]} {t.endpoint.since} <Time at={since} detail="minute" />
          </>
        }
        action={
          health !== "FAILING" &&
          !session.readOnly && (
            <Button busy={action.busy} onClick={activate}>
              {disabled ? t.endpoint.enable : t.endpoint.activate}
            </Button>
          )
        }
      >
        <p>{t.advice[health]}</p>
        {withCause && !disabled && <Cause endpoint={endpoint} />}
        {!disabled && <p>{session.readOnly ? t.common.passOn : t.endpoint.fixIt}</p>}
      </Notice>
      <Problem error={action.error} />
    </>
  );
}
