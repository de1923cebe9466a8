import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Endpoint, Format } from "../api.ts";
import type { Resource } from "../hooks.ts";
import { words } from "../on-demand/words.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { CopyButton, Segments } from "../ui/buttons.tsx";
import { Fact } from "../ui/fact.tsx";
import { Card, Code } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/notices.tsx";
import { formatSnippets } from "./format-snippets.ts";
import { recipeOf } from "./recipe.ts";
import { Secret } from "./secret.tsx";
import { type Snippets, standardSnippets } from "./standard-snippets.ts";

interface SigningProps {
  endpoint: Endpoint;
  format: Format;
}

/** A format's own signature is an HMAC, so an Ed25519 key signs only the standard way. */
const ownSignatureOf = ({ endpoint, format }: SigningProps): Format["signature"] =>
  endpoint.signing === "hmac" ? format.signature : null;

function standardSignatureOf({ secret_kind }: Endpoint) {
  const isPair = secret_kind === "ed25519";
  return {
    headers: [`webhook-signature: ${isPair ? "v1a" : "v1"},{{signature}}`],
    signs: "{{webhook-id}}.{{webhook-timestamp}}.{{body}}",
    algorithm: isPair ? "Ed25519" : "HMAC-SHA256",
    encoding: "base64",
    key: t.signing.keys[secret_kind],
  };
}

function Scheme(props: SigningProps): VNode {
  const { endpoint, format } = props;
  const own = ownSignatureOf(props);
  const lines = Object.entries(format.headers).map((header) => header.join(": "));
  const { headers, signs, algorithm, encoding, key } = own
    ? {
        ...own,
        headers: lines.filter((line) => /\{\{\s*signature\s*\}\}/.test(line)),
        algorithm: own.algorithm.toUpperCase(),
        key: t.signing.keys.plain,
      }
    : standardSignatureOf(endpoint);
  const codes = (all: string[]): VNode | null =>
    all.length > 0 ? <code class="lines">{all.join("\n")}</code> : null;
  return (
    <Card title={t.signing.scheme}>
      <dl class="card-body facts">
        <Fact name={t.form.format}>{t.signing.formatName(format.format_key)}</Fact>
        <Fact name={t.signing.header}>{codes(headers)}</Fact>
        <Fact name={t.signing.signed}>{codes([signs])}</Fact>
        <Fact name={t.signing.algorithm}>{t.signing.written(algorithm, encoding)}</Fact>
        <Fact name={t.signing.key}>{key}</Fact>
        <Fact name={t.signing.otherHeaders}>{codes(lines.filter((line) => !headers.includes(line)))}</Fact>
        <Fact name={t.signing.body}>{codes([format.body])}</Fact>
        <Fact name={t.signing.contentType}>{codes([format.content_type])}</Fact>
      </dl>
      <p class="card-foot muted">
        {t.signing.placeholders} {own && t.signing.standardToo}
      </p>
    </Card>
  );
}

function Verify(props: SigningProps): VNode {
  const [language, setLanguage] = useState<keyof Snippets>("Node.js");
  const { secret_kind } = props.endpoint;
  const own = ownSignatureOf(props);
  const recipe = own && recipeOf(props.format);
  const snippets = recipe ? formatSnippets(recipe) : standardSnippets(secret_kind);
  const languages = Object.keys(snippets).map((name): [keyof Snippets, string] => [
    name as keyof Snippets,
    name,
  ]);
  return (
    <Card
      title={t.secret.verify}
      aside={
        <div class="row">
          <Segments label={t.secret.language} options={languages} value={language} onChange={setLanguage} />
          <CopyButton of={t.secret.verify} text={() => snippets[language]} />
        </div>
      }
    >
      <div class="card-body stack snippet">
        <p class="muted">
          {own && !recipe && t.signing.standardInstead} {t.secret.verifyHelp}{" "}
          {recipe
            ? recipe.takesUrl && textFor(props.endpoint).signing.passUrl
            : t.signing.libraries[secret_kind]}
        </p>
        <Code label={t.secret.verify}>{snippets[language]}</Code>
      </div>
    </Card>
  );
}

export function Signing({ endpoint, format }: { endpoint: Endpoint; format: Resource<Format> }): VNode {
  return (
    <Loaded resource={format}>
      {(data) => {
        const own = ownSignatureOf({ endpoint, format: data });
        return (
          <>
            {endpoint.type !== "http" && (
              <Notice tone="neutral">{words().setup.signed[endpoint.type]}</Notice>
            )}
            <Secret endpoint={endpoint} signsOnce={!!own && own.join === undefined} />
            <Scheme endpoint={endpoint} format={data} />
            <Verify endpoint={endpoint} format={data} />
          </>
        );
      }}
    </Loaded>
  );
}
