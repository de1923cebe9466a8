import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, endpointPath, readSecret, request } from "../api.ts";
import { DAY_MS, formatDuration, HOUR_MS } from "../format.ts";
import { refreshAll, SLOW_MS, useResource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button, CopyButton, Segments } from "../ui/buttons.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { bind, Field } from "../ui/field.tsx";
import { Card, Code } from "../ui/layout.tsx";
import { describe, Notice } from "../ui/notices.tsx";
import { SNIPPETS } from "./snippets.ts";

interface RotateProps {
  endpoint: Endpoint;
  onRotated(): void;
  onClose(): void;
}

function RotateDialog({ endpoint, onRotated, onClose }: RotateProps): VNode {
  const [overlapMs, setOverlapMs] = useState(String(DAY_MS));
  async function rotate(): Promise<void> {
    const body = { overlap_seconds: Number(overlapMs) / 1000 };
    await request("POST", `${endpointPath(endpoint)}/secret/rotate`, body);
    // So that the old secret is gone from the page before it is said to be new.
    await refreshAll();
    onRotated();
  }
  return (
    <Confirm
      title={t.secret.rotateTitle}
      help={t.secret.rotateHelp}
      verb={t.secret.rotate}
      work={rotate}
      onClose={onClose}
    >
      <Field label={t.secret.overlap}>
        <select {...bind(overlapMs, setOverlapMs)}>
          {[HOUR_MS, DAY_MS, 7 * DAY_MS, 0].map((ms) => (
            <option key={ms} value={ms}>
              {ms ? t.secret.overlapFor(formatDuration(ms)) : t.secret.overlapNone}
            </option>
          ))}
        </select>
      </Field>
    </Confirm>
  );
}

function Revealed({ endpoint }: { endpoint: Endpoint }): VNode {
  const secret = useResource("secret", () => readSecret(endpoint), SLOW_MS);
  return <>{secret.error ? describe(secret.error) : (secret.data ?? t.common.loading)}</>;
}

/**
 * The secret is fetched only when someone asks for it, since each reading goes into the audit log. It is
 * never kept for later, since a colleague may rotate it.
 */
function Secret({ endpoint }: { endpoint: Endpoint }): VNode {
  const [revealed, setRevealed] = useState(false);
  const [rotation, setRotation] = useState<"asked" | "done" | undefined>(undefined);
  function onRotated(): void {
    setRevealed(true);
    setRotation("done");
  }
  return (
    <Card title={t.secret.title}>
      <div class="card-body stack">
        <p class="muted">{session.readOnly ? t.secret.helpReadOnly : t.secret.help}</p>
        <div class="row">
          <code class="secret">
            {revealed ? (
              <Revealed endpoint={endpoint} />
            ) : (
              <span role="img" aria-label={t.secret.hidden}>
                whsec_{"•".repeat(24)}
              </span>
            )}
          </code>
          {!session.readOnly && (
            <>
              <Button onClick={() => setRevealed(!revealed)}>
                {revealed ? t.secret.hide : t.secret.reveal}
              </Button>
              <CopyButton text={() => readSecret(endpoint).finally(refreshAll)} />
              <Button icon="again" onClick={() => setRotation("asked")}>
                {t.secret.rotate}
              </Button>
            </>
          )}
        </div>
        <div class="announcements" role="status">
          {rotation === "done" && <Notice tone="good">{t.secret.rotated}</Notice>}
        </div>
      </div>
      {rotation === "asked" && (
        <RotateDialog
          endpoint={endpoint}
          onRotated={onRotated}
          onClose={() => setRotation((stage) => (stage === "done" ? stage : undefined))}
        />
      )}
    </Card>
  );
}

export function Signing({ endpoint }: { endpoint: Endpoint }): VNode {
  const [snippet, setSnippet] = useState(SNIPPETS["Node.js"]);
  const languages = Object.entries(SNIPPETS).map(([name, code]): [string, string] => [code, name]);
  return (
    <>
      <Secret endpoint={endpoint} />
      <Card
        title={t.secret.verify}
        aside={
          <div class="row">
            <Segments label={t.secret.language} options={languages} value={snippet} onChange={setSnippet} />
            <CopyButton of={t.secret.verify} text={() => snippet} />
          </div>
        }
      >
        <div class="card-body stack snippet">
          <p class="muted">{t.secret.verifyHelp}</p>
          <Code label={t.secret.verify}>{snippet}</Code>
        </div>
      </Card>
    </>
  );
}
