import type { VNode } from "preact";
import { MASK } from "../../functions/model/credentials.ts";
import { type Answer, type Endpoint, get, type Webhook } from "../api.ts";
import { SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button, CopyButton } from "../ui/buttons.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Code } from "../ui/layout.tsx";
import { Loaded } from "../ui/notices.tsx";
import { curlCommand } from "./curl.ts";

/** In place of what the API never shows again. */
const PLACEHOLDER = "REPLACE_ME";

interface Delivery {
  webhook: Webhook;
  endpoint: Endpoint;
  payload: string;
}

/** For a link that may not have it signed, from what that link can see. */
function unsigned({ webhook, endpoint, payload }: Delivery): Answer<"SignedRequest"> {
  const url = new URL(endpoint.url);
  const login = endpoint.oauth2 ? "Bearer" : url.username && "Basic";
  url.username = "";
  const headers = {
    ...endpoint.headers,
    "content-type": webhook.content_type ?? "application/json",
    "webhook-id": webhook.event_id.replace(
      /[^\w:-]/g,
      (odd) => `%${odd.charCodeAt(0).toString(16).toUpperCase()}`,
    ),
    "reknock-tenant": webhook.tenant_key,
    "reknock-webhook-key": webhook.webhook_key,
    ...(login && { authorization: `${login} ${MASK}` }),
  };
  return { url: url.href, headers, body: payload };
}

/** The endpoint's own files, which only its owner has. */
function tlsOptions({ tls }: Endpoint): string[] {
  return [
    ...(tls?.has_ca ? ["--cacert ca.pem"] : []),
    ...(tls?.expires_at ? ["--cert cert.pem --key key.pem"] : []),
  ];
}

/** Made anew for each copy: its timestamp ages, and the URL, the format or the secret may have changed. */
async function commandFor(delivery: Delivery): Promise<string> {
  const { url, headers, body } = session.isOwner
    ? await get<Answer<"SignedRequest">>(`/v1/webhooks/${delivery.webhook.webhook_key}/request`)
    : unsigned(delivery);
  const toFillIn = Object.entries(headers).map(([name, value]) => [
    name,
    value.replace(/^(Basic |Bearer )?\*{8}$/, `$1${PLACEHOLDER}`),
  ]);
  return curlCommand(url, toFillIn, body, tlsOptions(delivery.endpoint));
}

export function CurlDialog({ onClose, ...delivery }: Delivery & { onClose(): void }): VNode {
  const make = (): Promise<string> => commandFor(delivery);
  const command = useResource("", make, 2 * SLOW_MS);
  const { url, headers, oauth2 } = delivery.endpoint;
  const incomplete = Object.keys(headers).length > 0 || new URL(url).username !== "" || !!oauth2;
  return (
    <Dialog title={t.webhook.curl} onClose={onClose}>
      <p class="muted">
        {session.isOwner ? t.webhook.curlSigned : t.webhook.curlUnsigned} {incomplete && t.webhook.curlFillIn}{" "}
        {tlsOptions(delivery.endpoint).length > 0 && t.webhook.curlFiles}{" "}
        {!session.isOwner && url.includes("***") && t.webhook.curlMasked}
      </p>
      <Loaded resource={command}>{(text) => <Code label={t.webhook.command}>{text}</Code>}</Loaded>
      <div class="row end">
        <Button onClick={onClose}>{t.common.close}</Button>
        {command.data && <CopyButton kind="primary" text={make} />}
      </div>
    </Dialog>
  );
}
