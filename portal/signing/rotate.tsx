import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, endpointPath, type Refusal, request } from "../api.ts";
import { type Fault, faultsIn } from "../form/faults.ts";
import { readSecret } from "../form/readers.ts";
import { SecretField } from "../form/secret-field.tsx";
import { DAY_MS, formatDuration, HOUR_MS } from "../format.ts";
import { refreshAll } from "../hooks.ts";
import { t } from "../preferences.ts";
import { Confirm } from "../ui/dialog.tsx";
import { bind, Field } from "../ui/field.tsx";
import { Notice } from "../ui/notices.tsx";

export interface SecretProps {
  endpoint: Endpoint;
  /** Its format has room for one signature, so an overlap only puts the change off. */
  signsOnce: boolean;
}

interface RotateProps extends SecretProps {
  onRotated(): void;
  onClose(): void;
}

export function RotateDialog({ endpoint, signsOnce, onRotated, onClose }: RotateProps): VNode {
  const [overlapMs, setOverlapMs] = useState(String(DAY_MS));
  const [typed, setTyped] = useState({ secret: "", exact: false });
  const [refused, setRefused] = useState<Fault[]>([]);
  const faults = [...refused];
  const given = readSecret(typed, (cause) => faults.push({ field: "secret", cause }));
  const changesKind = !endpoint.public_key && (endpoint.secret_kind === "plain") !== "plain_secret" in given;

  async function rotate(): Promise<void> {
    const body = { ...given, signing: endpoint.signing, overlap_seconds: Number(overlapMs) / 1000 };
    await request("POST", `${endpointPath(endpoint)}/secret/rotate`, body).catch((error: Refusal) => {
      setRefused(error.body ? faultsIn(error.body, body, []) : []);
      throw error;
    });
    // So that the old secret is gone from the page before it is said to be new.
    await refreshAll();
    onRotated();
  }
  function change(part: Partial<typeof typed>): void {
    setTyped({ ...typed, ...part });
    setRefused([]);
  }
  return (
    <Confirm
      title={endpoint.public_key ? t.signing.rotateKeyTitle : t.secret.rotateTitle}
      help={signsOnce ? t.signing.rotateOnceHelp : t.secret.rotateHelp}
      verb={t.secret.rotate}
      incomplete={faults.length > 0}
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
      <SecretField {...typed} signing={endpoint.signing} faults={faults} onChange={change} />
      {changesKind && <Notice tone="warn">{t.signing.otherKind}</Notice>}
    </Confirm>
  );
}
