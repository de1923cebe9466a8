import type { VNode } from "preact";
import { isAwsType } from "../../functions/model/destination.ts";
import type { Endpoint } from "../api.ts";
import { SameUrl } from "../endpoint/same-url.tsx";
import { words } from "../on-demand/words.ts";
import { t } from "../preferences.ts";
import { ARN_EXAMPLES, Policies, useDestinations } from "../setup/policies.tsx";
import { Check } from "../ui/field.tsx";
import { Problem } from "../ui/notices.tsx";
import { droppedBy } from "./access-changes.ts";
import { Dropped } from "./access-fields.tsx";
import { controlsOf } from "./controls.tsx";
import { savingOf, type } from "./editor.ts";
import { inWords } from "./fault-list.tsx";
import { readArn, readUrl } from "./readers.ts";

function TypeChoice(): VNode {
  const { draft, faultsOf } = controlsOf();
  const { data, error } = useDestinations();
  // Every deployment has the first two, so the form need not wait, or move once the answer is in.
  const offered = new Set([...(data?.types ?? ["http", "poll"]), draft.type]) as Set<Endpoint["type"]>;
  const fault = inWords(faultsOf("type"));
  return (
    <fieldset class="choices" disabled={savingOf().busy}>
      <legend>{t.form.type}</legend>
      {[...offered].map((one) => (
        <Check
          key={one}
          name="type"
          label={t.destinations.types[one]}
          help={words().setup.types[one]}
          checked={draft.type === one}
          onChange={() => type(undefined, { type: one })}
        />
      ))}
      {fault && (
        <small class="field-error" tabIndex={-1}>
          {fault}
        </small>
      )}
      <Problem error={error} />
    </fieldset>
  );
}

function UrlFields({ endpoint }: { endpoint?: Endpoint }): VNode {
  const { draft, base, faultsOf, field, input } = controlsOf(endpoint);
  const dropped = droppedBy(draft, base);
  const typedUrl = readUrl(draft.url, () => {});
  const url = typedUrl ? new URL(typedUrl) : undefined;
  const takesPassword = !url?.password && !!(url?.username || draft.password || faultsOf("password").length);
  const hadLogin = base.url !== "" && new URL(base.url).username !== "";

  return (
    <>
      <div class="field">
        {field(
          "url",
          input("url", { inputMode: "url", required: true, placeholder: "https://example.com/webhooks" }),
          t.form.urlHelp,
        )}
        {draft.url !== base.url && <SameUrl url={url} own={endpoint} />}
        <Dropped names={draft.url === base.url ? [] : dropped} />
      </div>
      {takesPassword &&
        field(
          "password",
          input("password", { placeholder: hadLogin ? t.form.stored : undefined }),
          t.form.passwordHelp,
        )}
    </>
  );
}

/** Where its webhooks go. */
export function AddressFields({ endpoint }: { endpoint?: Endpoint }): VNode {
  const { draft, field, input } = controlsOf(endpoint);
  const { setup } = words();
  return (
    <>
      {!endpoint && <TypeChoice />}
      {draft.type === "http" && <UrlFields endpoint={endpoint} />}
      {isAwsType(draft.type) && (
        <>
          {field(
            "target_arn",
            input("target_arn", { required: true, placeholder: ARN_EXAMPLES[draft.type] }),
            setup.targetHelp[draft.type],
          )}
          {!endpoint && <Policies type={draft.type} targetArn={readArn(draft.target_arn, () => {})} />}
          {field(
            "role_arn",
            input("role_arn", { required: true, placeholder: ARN_EXAMPLES.role }),
            endpoint ? setup.roleChanged : setup.roleHelp,
          )}
        </>
      )}
    </>
  );
}
