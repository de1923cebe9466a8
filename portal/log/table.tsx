import type { ComponentChildren, VNode } from "preact";
import type { Endpoint, Webhook } from "../api.ts";
import { formatDue, parseTime } from "../format.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { webhookHref } from "../router.ts";
import { tenantHref } from "../session.ts";
import { Icon } from "../ui/icon.tsx";
import { LOOKS, lastFailureOf, nameOf, stateOf, waitOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

const COLUMNS = ["eventType", "attempts", "deliveredAt", "deadLettered", "lastError", "nextAttempt"] as const;

/** On a phone a row becomes a card: each cell shows its column's name, and a blank one is left out. */
function Cell({
  column,
  blank = "–",
  children,
}: {
  column: (typeof COLUMNS)[number];
  blank?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <td data-label={t.log[column]} class={children ? column : "blank"}>
      <div>{children || blank}</div>
    </td>
  );
}

interface TableProps {
  webhooks: Webhook[];
  endpoints: Endpoint[];
  /** Each row names its endpoint. */
  named: boolean;
  /** The rows are of any tenant: each names its own, and leads to that tenant's pages. */
  acrossTenants?: boolean;
}

function Row({
  webhook,
  endpoints,
  named,
  acrossTenants,
}: Omit<TableProps, "webhooks"> & { webhook: Webhook }): VNode {
  const { delivered_at, next_attempt_at } = webhook;
  const endpoint = endpoints?.find(({ subscription_key }) => subscription_key === webhook.subscription_key);
  const wait = waitOf(webhook, endpoint);
  const state = stateOf(webhook, endpoint);
  const words = textFor(endpoint);
  const href = webhookHref(webhook.webhook_key);
  return (
    <tr class="linked">
      <td class="event">
        <div>
          <span class={`toned ${LOOKS[state].tone}`} role="img" aria-label={t.states[state]}>
            <Icon name={LOOKS[state].icon} />
          </span>
          <div>
            <a class="covering" href={acrossTenants ? tenantHref(webhook.tenant_key, href) : href}>
              {webhook.event_type}
            </a>
            {webhook.replay_of && <span class="chip">{t.webhook.triggers.replay}</span>}
            {webhook.is_example && <span class="chip">{t.webhook.example}</span>}
            {webhook.erased_at && <span class="chip">{t.webhook.erased}</span>}
            <small class="muted">
              <Time at={webhook.created_at} /> · <span class="whole">{webhook.event_id}</span>
            </small>
            {acrossTenants && <small class="muted">{webhook.tenant_key}</small>}
            {named && <small class="muted">{endpoint ? nameOf(endpoint) : t.webhook.deleted}</small>}
          </div>
        </div>
      </td>
      <Cell column="attempts">{String(webhook.attempts_made)}</Cell>
      <Cell column="deliveredAt">{delivered_at && <Time at={delivered_at} />}</Cell>
      <Cell column="deadLettered" blank={t.common.no}>
        {webhook.status === "failed" && (
          <span class={`badge ${LOOKS[state].tone}`}>
            {state === "failed" ? t.common.yes : t.states[state]}
          </span>
        )}
      </Cell>
      <Cell column="lastError">{lastFailureOf(webhook, words)?.[0]}</Cell>
      <Cell column="nextAttempt">
        {next_attempt_at && !wait ? (
          <>
            <Time at={next_attempt_at} />
            <small class="muted">{formatDue(parseTime(next_attempt_at))}</small>
          </>
        ) : (
          wait && words.flow.waits[wait][0]
        )}
      </Cell>
    </tr>
  );
}

export function LogTable({ webhooks, ...shared }: TableProps): VNode {
  return (
    <table class="log" aria-label={t.log.heading}>
      <thead>
        <tr>
          {COLUMNS.map((column) => (
            <th key={column} scope="col">
              {t.log[column]}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {webhooks.map((webhook) => (
          <Row key={webhook.webhook_key} webhook={webhook} {...shared} />
        ))}
      </tbody>
    </table>
  );
}
