import type { VNode } from "preact";
import { type Endpoint, readEndpoint, readSigningSecrets, type Webhook } from "../api.ts";
import { SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button, CopyButton } from "../ui/buttons.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Code } from "../ui/layout.tsx";
import { Loaded } from "../ui/notices.tsx";
import { curlCommand, signature } from "./curl.ts";

/** In place of what the API never shows again. */
const PLACEHOLDER = "REPLACE_ME";

interface Delivery {
  webhook: Webhook;
  endpoint: Endpoint;
  payload: string;
}

/** Made anew for each copy: its timestamp ages, and the URL or the secret may have changed. */
async function commandFor({ webhook, payload }: Delivery): Promise<string> {
  const endpoint = await readEndpoint(webhook.subscription_key);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const secrets = session.readOnly ? [] : await readSigningSecrets(endpoint);
  const signatures = secrets.map((secret) => signature(secret, webhook.event_id, timestamp, payload));
  const signed = (await Promise.all(signatures)).join(" ");
  const url = new URL(endpoint.url);
  if (url.username) url.password = PLACEHOLDER;
  const headers = [
    ["content-type", "application/json"],
    ["webhook-id", webhook.event_id],
    ["webhook-timestamp", timestamp],
    ...(signed ? [["webhook-signature", signed]] : []),
    ["reknock-tenant", webhook.tenant_key],
    ["reknock-webhook-key", webhook.webhook_key],
    ["reknock-attempt", String(webhook.attempts_made || 1)],
    ...Object.keys(endpoint.headers).map((name) => [name, PLACEHOLDER]),
  ];
  return curlCommand(url.href, headers, payload);
}

export function CurlDialog({ onClose, ...delivery }: Delivery & { onClose(): void }): VNode {
  const make = (): Promise<string> => commandFor(delivery);
  const command = useResource("", make, 2 * SLOW_MS);
  const { url, headers } = delivery.endpoint;
  const incomplete = Object.keys(headers).length > 0 || new URL(url).username !== "";
  return (
    <Dialog title={t.webhook.curl} onClose={onClose}>
      <p class="muted">
        {session.readOnly ? t.webhook.curlUnsigned : t.webhook.curlSigned}{" "}
        {incomplete && t.webhook.curlFillIn} {session.readOnly && url.includes("***") && t.webhook.curlMasked}
      </p>
      <Loaded resource={command}>{(text) => <Code label={t.webhook.command}>{text}</Code>}</Loaded>
      <div class="row end">
        <Button onClick={onClose}>{t.common.close}</Button>
        {command.data && <CopyButton kind="primary" text={make} />}
      </div>
    </Dialog>
  );
}
