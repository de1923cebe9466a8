import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { zoneName } from "../../format.ts";
import { useAction } from "../../hooks.ts";
import { currentPage } from "../../router.ts";
import { session } from "../../session.ts";
import { Button, Segments } from "../../ui/buttons.tsx";
import { bind, Check, Field, VERBATIM } from "../../ui/field.tsx";
import { Card, Empty, PageHead } from "../../ui/layout.tsx";
import { MomentField, momentAt } from "../../ui/moment.tsx";
import { Notice, Problem } from "../../ui/notices.tsx";
import { Time } from "../../ui/time.tsx";
import { ConfirmCancel } from "./confirm.tsx";
import { type Counted, count, type Draft, type Faults, PUNCTUATION, readDraft } from "./selector.ts";
import { cancellationHref, startedHere } from "./started.ts";

function draftInAddress(): Draft {
  const { tenant = "", event_id = "" } = currentPage().query;
  return {
    everyTenant: false,
    tenant_key: tenant,
    event_ids: event_id,
    verbatimIds: event_id.search(PUNCTUATION) >= 0,
    reference: "",
    event_type: "",
    created_after: momentAt(undefined, "start"),
    created_before: momentAt(undefined, "end"),
  };
}

interface FieldsProps {
  draft: Draft;
  faults: Faults;
  change(changes: Partial<Draft>): void;
}

function Fields({ draft, faults, change }: FieldsProps): VNode {
  const text = (name: "tenant_key" | "event_ids" | "reference" | "event_type"): object => ({
    ...VERBATIM,
    ...bind(draft[name], (value) => change({ [name]: value })),
  });
  const moment = (name: "created_after" | "created_before", label: string): VNode => (
    <MomentField
      label={`${label} (${zoneName()})`}
      value={draft[name]}
      error={faults[name]}
      onChange={(value) => change({ [name]: value })}
    />
  );
  return (
    <>
      <Segments
        label="Whose webhooks"
        value={draft.everyTenant}
        onChange={(everyTenant) => change({ everyTenant })}
        options={[
          [false, "One tenant"],
          [true, "Every tenant"],
        ]}
      />
      {!draft.everyTenant && (
        <Field label="Tenant key" error={faults.tenant_key}>
          <input {...text("tenant_key")} />
        </Field>
      )}
      <Field
        label="Event IDs"
        help="Of one tenant. Up to 1,000, on lines or between commas."
        error={faults.event_ids}
      >
        <textarea rows={3} {...text("event_ids")} />
      </Field>
      {draft.event_ids.search(PUNCTUATION) >= 0 && (
        <Check
          label="Commas, quotes and brackets are part of the IDs"
          checked={draft.verbatimIds}
          onChange={() => change({ verbatimIds: !draft.verbatimIds })}
        />
      )}
      <div class="pair">
        <Field label="Reference" help="Letter case matters." error={faults.reference}>
          <input {...text("reference")} />
        </Field>
        <Field label="Event type" help="One type, in full." error={faults.event_type}>
          <input {...text("event_type")} />
        </Field>
      </div>
      <div class="pair">
        {moment("created_after", "Created from")}
        {moment("created_before", "Created until")}
      </div>
    </>
  );
}

function CancelForm(): VNode {
  const [draft, setDraft] = useState(draftInAddress);
  const [faults, setFaults] = useState<Faults>({});
  const [dryRun, setDryRun] = useState<Counted | undefined>(undefined);
  const counting = useAction();
  async function check(): Promise<void> {
    const read = readDraft(draft);
    setFaults(read.faults);
    if (Object.keys(read.faults).length > 0) return;
    const result = await count(read.selector);
    if ("faults" in result) setFaults(result.faults);
    else setDryRun(result);
  }
  function submit(event: Event): void {
    event.preventDefault();
    counting.run(check);
  }
  return (
    <>
      <form class="card" noValidate onSubmit={submit}>
        <div class="card-body stack roomy">
          <Fields draft={draft} faults={faults} change={(changes) => setDraft({ ...draft, ...changes })} />
          {Object.keys(faults).length > 0 && (
            <div role="alert">
              <Notice tone="bad">{faults.form ?? "Nothing was counted. Correct what is marked."}</Notice>
            </div>
          )}
          <Problem error={counting.error} />
        </div>
        <div class="card-foot row">
          <span class="muted grow">Nothing is cancelled until you have seen the count.</span>
          <Button submit kind="primary" busy={counting.busy}>
            Count them
          </Button>
        </div>
      </form>
      {dryRun && <ConfirmCancel dryRun={dryRun} onClose={() => setDryRun(undefined)} />}
    </>
  );
}

export function CancelPage(): VNode {
  if (session.readOnly)
    return <Empty page icon="lock" title="This link is read-only" help="It cannot cancel webhooks." />;
  return (
    <div class="narrow-page">
      <PageHead
        title="Cancel webhooks"
        intro="Stops those that are open or outstanding, and match all that you fill in. A backlog goes on draining meanwhile, so pause its tenant first."
      />
      <CancelForm />
      {startedHere().length > 0 && (
        <Card title="Started in this tab">
          <ul class="card-body stack">
            {startedHere().map(({ key, at, selector }) => (
              <li key={key}>
                <a href={cancellationHref(key)}>
                  <Time at={at} />, {selector.tenant_key ?? "every tenant"}
                </a>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </div>
  );
}
