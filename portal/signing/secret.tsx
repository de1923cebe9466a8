import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, readSecret } from "../api.ts";
import { refreshAll, SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button, CopyButton } from "../ui/buttons.tsx";
import { Card } from "../ui/layout.tsx";
import { describe, Notice } from "../ui/notices.tsx";
import { RotateDialog, type SecretProps } from "./rotate.tsx";

function Revealed({ endpoint }: { endpoint: Endpoint }): VNode {
  const secret = useResource("secret", () => readSecret(endpoint), SLOW_MS);
  return <>{secret.error ? describe(secret.error) : (secret.data ?? t.common.loading)}</>;
}

/**
 * The secret is fetched only when someone asks for it, since each reading goes into the audit log. It is
 * never kept for later, since a colleague may rotate it.
 */
export function Secret({ endpoint, signsOnce }: SecretProps): VNode {
  const { public_key, secret_kind } = endpoint;
  const [revealed, setRevealed] = useState(false);
  const [rotation, setRotation] = useState<"asked" | "done" | undefined>(undefined);
  function onRotated(): void {
    setRevealed(true);
    setRotation("done");
  }
  return (
    <Card title={public_key ? t.signing.publicKey : t.secret.title}>
      <div class="card-body stack">
        <p class="muted">
          {public_key ? t.signing.publicKeyHelp : session.isOwner ? t.secret.help : t.secret.helpReadOnly}
        </p>
        <div class="row">
          <code class="secret">
            {public_key ??
              (revealed ? (
                <Revealed endpoint={endpoint} />
              ) : (
                <span role="img" aria-label={t.secret.hidden}>
                  {secret_kind === "standard" && "whsec_"}
                  {"•".repeat(24)}
                </span>
              ))}
          </code>
          {public_key && <CopyButton text={() => public_key} />}
          {session.isOwner && !public_key && (
            <>
              <Button onClick={() => setRevealed(!revealed)}>
                {revealed ? t.secret.hide : t.secret.reveal}
              </Button>
              <CopyButton text={() => readSecret(endpoint).finally(refreshAll)} />
            </>
          )}
          {session.isOwner && (
            <Button icon="again" onClick={() => setRotation("asked")}>
              {t.secret.rotate}
            </Button>
          )}
        </div>
        <div class="announcements" role="status">
          {rotation === "done" && (
            <Notice tone="good">
              {public_key ? t.signing.keyRotated : signsOnce ? t.signing.rotatedOnce : t.secret.rotated}
            </Notice>
          )}
        </div>
      </div>
      {rotation === "asked" && (
        <RotateDialog
          endpoint={endpoint}
          signsOnce={signsOnce}
          onRotated={onRotated}
          onClose={() => setRotation((stage) => (stage === "done" ? stage : undefined))}
        />
      )}
    </Card>
  );
}
