import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Endpoint } from "../api.ts";
import { CertificateFacts, expiryOf } from "../endpoint/expiry.tsx";
import { t } from "../preferences.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { VERBATIM } from "../ui/field.tsx";
import { Notice } from "../ui/notices.tsx";
import { droppedBy } from "./access-changes.ts";
import { controlsOf } from "./controls.tsx";
import { refuse, type } from "./editor.ts";
import { inWords } from "./fault-list.tsx";
import { readPemFile } from "./pem-file.ts";
import { Section } from "./section.tsx";

/** Said beside the URL that was changed. */
export function Dropped({ names }: { names: ReturnType<typeof droppedBy> }): VNode {
  return (
    <div role="status" class="announcements toned warn">
      {names.map((name) => (
        <small key={name}>{t.form.dropped[name]} </small>
      ))}
    </div>
  );
}

interface PemProps {
  endpoint?: Endpoint;
  name: "ca" | "cert" | "key";
  placeholder?: string;
}

function PemField({ endpoint, name, placeholder }: PemProps): VNode {
  const { field, text } = controlsOf(endpoint);
  const picker = useRef<HTMLInputElement>(null);
  async function take({ currentTarget: input }: { currentTarget: HTMLInputElement }): Promise<void> {
    const reading = [...(input.files ?? [])].map(readPemFile);
    // Or choosing the same file again would fire no event.
    input.value = "";
    const texts: string[] = [];
    for (const file of await Promise.all(reading)) {
      if ("cause" in file) return refuse(endpoint, { field: name, cause: file.cause });
      texts.push(file.text);
    }
    if (texts.length > 0) type(endpoint, { [name]: texts.join("\n") });
  }
  return (
    <div class="field">
      {field(
        name,
        <textarea rows={3} placeholder={placeholder} {...VERBATIM} {...text(name)} />,
        t.form[`${name}Help`],
      )}
      {session.isOwner && (
        <div>
          <input ref={picker} type="file" name={name} hidden multiple={name !== "key"} onChange={take} />
          <Button label={`${t.form.fromFile}: ${t.form[name]}`} onClick={() => picker.current?.click()}>
            {t.form.fromFile}
          </Button>
        </div>
      )}
    </div>
  );
}

/** The client certificate that is stored, for as long as the draft keeps it. */
function StoredCertificate({ endpoint }: { endpoint: Endpoint }): VNode | null {
  const { draft, base, faultsOf } = controlsOf(endpoint);
  const shared = base.certificate_key;
  if (shared && (!draft.certificate_key || draft.cert))
    return <Notice tone="warn">{t.form.sharedGoes}</Notice>;
  if (!endpoint.tls?.expires_at || draft.cert !== base.cert) return null;
  const error = inWords(faultsOf("certificate_key"));
  function remove(): void {
    type(endpoint, { cert: "", key: "", certificate_key: "" });
    document.querySelector<HTMLElement>(".field:has([name=cert]) textarea")?.focus();
  }
  return (
    <Notice
      tone={expiryOf(endpoint)?.tone ?? "neutral"}
      icon="lock"
      title={shared ? t.form.sharedInUse : t.form.certInUse}
      action={session.isOwner && <Button onClick={remove}>{t.form.removeCert}</Button>}
    >
      <CertificateFacts endpoint={endpoint} />
      {error && (
        <small class="field-error" tabIndex={-1}>
          {error}
        </small>
      )}
    </Notice>
  );
}

/** A private CA, a client certificate and OAuth2. */
export function AccessFields({ endpoint }: { endpoint?: Endpoint }): VNode {
  const { draft, base, field, input, select, check } = controlsOf(endpoint);
  const dropped = droppedBy(draft, base);
  const hint = (name: "key" | "client_secret", isStored: unknown): string | undefined =>
    isStored && !dropped.includes(name) ? t.form.stored : undefined;
  return (
    <>
      <Section title={t.form.tlsSection} inUse={!!(endpoint?.tls || draft.ca || draft.cert || draft.key)}>
        <PemField endpoint={endpoint} name="ca" />
        {endpoint && <StoredCertificate endpoint={endpoint} />}
        <PemField endpoint={endpoint} name="cert" />
        <PemField endpoint={endpoint} name="key" placeholder={hint("key", base.cert && draft.cert)} />
      </Section>
      <Section title={t.form.oauth2Section} inUse={draft.oauth2}>
        {check("oauth2")}
        {draft.oauth2 && (
          <>
            <div class="field">
              {field("token_url", input("token_url", { inputMode: "url" }), t.form.token_urlHelp)}
              <Dropped names={draft.token_url === base.token_url ? [] : dropped} />
            </div>
            <div class="pair">
              {field("client_id", input("client_id"))}
              {field(
                "client_secret",
                input("client_secret", { placeholder: hint("client_secret", base.oauth2) }),
                t.form.client_secretHelp,
              )}
            </div>
            <div class="pair">
              {field("scope", input("scope", { placeholder: t.form.optional }))}
              {field("audience", input("audience", { placeholder: t.form.optional }))}
            </div>
            {field("auth_method", select("auth_method", Object.entries(t.form.auth_methods)))}
          </>
        )}
      </Section>
    </>
  );
}
