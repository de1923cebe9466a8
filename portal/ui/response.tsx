import type { VNode } from "preact";
import type { Attempt } from "../api.ts";
import { t } from "../preferences.ts";
import { Code } from "./layout.tsx";

/** The API keeps 1 KiB, and cuts between characters, which take up to 4 bytes. */
const FULL_BYTES = 1024 - 3;

/** What an endpoint answered, beyond its status. */
export function ResponseDetails({ attempt: { response_body, redirect_to } }: { attempt: Attempt }): VNode {
  const cut = new TextEncoder().encode(response_body ?? "").length >= FULL_BYTES;
  return (
    <>
      {redirect_to && (
        <p>
          {t.webhook.redirectTo} <code>{redirect_to}</code>
        </p>
      )}
      {response_body && <Code label={t.webhook.response}>{cut ? `${response_body}…` : response_body}</Code>}
      {cut && <small class="muted">{t.webhook.responseCut}</small>}
    </>
  );
}
