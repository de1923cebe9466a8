import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isAwsType } from "../../functions/model/destination.ts";
import { API_URL, type Endpoint, endpointPath } from "../api.ts";
import { words } from "../on-demand/words.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Fact, Identifier } from "../ui/fact.tsx";
import { Check } from "../ui/field.tsx";
import { Card } from "../ui/layout.tsx";
import { postCommand } from "./commands.ts";
import { LinkTokenWarning } from "./link-token.tsx";
import { Policies } from "./policies.tsx";
import { Snippet } from "./snippet.tsx";

function Polling({ endpoint }: { endpoint: Endpoint }): VNode {
  const [withLink, setWithLink] = useState(false);
  const { setup } = words();
  const command = (action: string, json: string): string =>
    postCommand(`${API_URL}${endpointPath(endpoint)}/${action}`, json, withLink ? session.token : undefined);
  return (
    <Card title={setup.polling}>
      <div class="card-body stack roomy">
        <p class="muted">{setup.pollingHelp}</p>
        {session.isOwner && (
          <Check label={setup.useLink} checked={withLink} onChange={() => setWithLink(!withLink)} />
        )}
        {withLink && <LinkTokenWarning />}
        <Snippet
          title={setup.poll}
          help={setup.pollHelp}
          text={command("poll", '{"max": 10, "lease_seconds": 60}')}
        />
        <Snippet
          title={setup.ack}
          help={setup.ackHelp}
          text={command("ack", '{"webhook_keys": ["WEBHOOK_KEY"]}')}
        />
      </div>
    </Card>
  );
}

/** What its owner must do for an endpoint that has no URL. */
export function Setup({ endpoint }: { endpoint: Endpoint }): VNode {
  const { type, target_arn, role_arn, aws_external_id } = endpoint;
  const { setup } = words();
  if (!isAwsType(type)) return <Polling endpoint={endpoint} />;
  return (
    <>
      <Card title={t.webhook.details}>
        <dl class="card-body facts">
          <Fact name={t.form.type}>{t.destinations.types[type]}</Fact>
          <Identifier name={t.form.target_arn} value={target_arn} />
          <Identifier name={t.form.role_arn} value={role_arn} />
          <Identifier name={setup.externalId} value={aws_external_id} />
        </dl>
      </Card>
      <Card title={setup.policies}>
        <div class="card-body">
          <Policies type={type} targetArn={target_arn ?? undefined} />
        </div>
      </Card>
    </>
  );
}
