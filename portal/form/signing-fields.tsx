import type { VNode } from "preact";
import type { Endpoint, Format } from "../api.ts";
import type { Resource } from "../hooks.ts";
import { t } from "../preferences.ts";
import { textFor } from "../rewording.ts";
import { Problem } from "../ui/notices.tsx";
import { controlsOf } from "./controls.tsx";
import { savingOf, type } from "./editor.ts";
import { SecretField } from "./secret-field.tsx";
import { Section } from "./section.tsx";

interface SigningFieldsProps {
  endpoint?: Endpoint;
  formats: Resource<Format[]>;
  /** The one that the draft comes to. */
  format?: Format;
}

export function SigningFields({ endpoint, formats, format }: SigningFieldsProps): VNode {
  const { draft, base, faultsOf, field, select } = controlsOf(endpoint);
  const keys = new Set([
    base.format,
    draft.format,
    ...(formats.data ?? []).map(({ format_key }) => format_key),
  ]);
  const changed = (name: "format" | "signing"): boolean => draft[name] !== base[name];
  const formatHelp = [
    endpoint && changed("format") ? t.form.formatChanged : textFor(draft).form.formatHelp,
    format?.pings === false ? t.form.noPings : "",
  ];
  return (
    <Section
      title={t.form.signingSection}
      inUse={!!endpoint || changed("format") || changed("signing") || !!draft.secret}
    >
      <div class="field">
        {field(
          "format",
          select(
            "format",
            [...keys].map((key) => [key, key ? t.signing.formatName(key) : t.form.policies[""]]),
          ),
          formatHelp.join(" "),
        )}
        {format && <code class="muted clamped">{format.body}</code>}
        {!formats.data && <Problem error={formats.error} />}
      </div>
      {field(
        "signing",
        select("signing", Object.entries(t.form.signings)),
        endpoint && changed("signing") ? t.form.signingChanged : t.form.signingHelp,
      )}
      {/* An existing endpoint takes one by a rotation, so one typed after the creation has begun could not be kept. */}
      {!endpoint && (
        <SecretField
          {...draft}
          faults={faultsOf("secret")}
          locked={savingOf().busy}
          onChange={(change) => type(undefined, change)}
        />
      )}
    </Section>
  );
}
