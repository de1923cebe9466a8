import type { VNode } from "preact";
import { tenantHref } from "../../session.ts";
import { Fact } from "../../ui/fact.tsx";
import { Time } from "../../ui/time.tsx";
import { counted } from "../words.ts";
import type { Selector } from "./selector.ts";

const NAMED_IDS = 3;

export function Summary({ selector }: { selector: Selector }): VNode {
  const { tenant_key, event_ids = [], reference, event_type, created_after, created_before } = selector;
  const others = event_ids.length - NAMED_IDS;
  return (
    <dl class="facts">
      <Fact name="Tenant">
        {tenant_key ? <a href={tenantHref(tenant_key)}>{tenant_key}</a> : <strong>Every tenant</strong>}
      </Fact>
      <Fact name="Event IDs">
        {event_ids.length > 0 && (
          <div>
            <code class="lines">{event_ids.slice(0, NAMED_IDS).join("\n")}</code>
            {others > 0 && <p>and {counted(others, "other")}</p>}
          </div>
        )}
      </Fact>
      <Fact name="Reference">{reference && <code>{reference}</code>}</Fact>
      <Fact name="Event type">{event_type && <code>{event_type}</code>}</Fact>
      <Fact name="Created from">{created_after && <Time at={created_after} />}</Fact>
      <Fact name="Created until">{created_before && <Time at={created_before} />}</Fact>
    </dl>
  );
}
