import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Answer, requestText } from "../api.ts";
import { ListenButton } from "../endpoint/listen-button.tsx";
import { useResource } from "../hooks.ts";
import { words } from "../on-demand/words.ts";
import { listBehind } from "../place.ts";
import { t } from "../preferences.ts";
import { withQuery } from "../router.ts";
import { session } from "../session.ts";
import { CopyButton } from "../ui/buttons.tsx";
import { bind, Field, VERBATIM } from "../ui/field.tsx";
import { Card, Code, NotFound, PageHead } from "../ui/layout.tsx";
import { Loaded, Notice } from "../ui/notices.tsx";
import { payloadOf } from "../webhook/json-text.ts";
import { Formatted } from "../webhook/payload.tsx";
import { FilterTrial } from "./filter-preview.tsx";
import { Deprecated, SchemaTree } from "./schema-tree.tsx";

export const LIST_HREF = "#/event-types";

/** The example and the schema are also kept as text, which has their numbers as they were written. */
async function readType(event_type: string) {
  const text = await requestText("GET", withQuery("/v1/event-types/-", { event_type }));
  const type: Answer<"EventType"> = JSON.parse(text);
  return { ...type, exampleText: payloadOf(text, "example"), schemaText: () => payloadOf(text, "schema") };
}

function FilterCard({ eventType }: { eventType: string }): VNode {
  const [typed, setTyped] = useState("");
  return (
    <Card title={words().catalogue.tryTitle}>
      <div class="card-body stack">
        <Field label={t.form.filter} help={t.form.filterHelp}>
          <textarea rows={2} {...VERBATIM} {...bind(typed, setTyped)} />
        </Field>
        <FilterTrial eventType={eventType} typedFilter={typed} />
      </div>
    </Card>
  );
}

function TypeView(type: Awaited<ReturnType<typeof readType>>): VNode {
  const { catalogue } = words();
  return (
    <>
      <PageHead
        title={type.event_type}
        back={[listBehind() ?? LIST_HREF, t.form.event_types]}
        badge={type.deprecated ? <Deprecated /> : undefined}
        intro={<p class="lines">{type.description}</p>}
      >
        <ListenButton eventType={type.event_type} />
      </PageHead>
      {type.deprecated && <Notice tone="warn">{catalogue.deprecatedHelp}</Notice>}
      <div class="columns">
        <Card
          title={catalogue.fields}
          aside={type.has_schema && <CopyButton of={catalogue.schema} text={type.schemaText} />}
        >
          <div class="card-body stack">
            {type.has_schema ? (
              <SchemaTree schema={type.schema} />
            ) : (
              <p class="muted">{catalogue.noSchema}</p>
            )}
          </div>
        </Card>
        <div class="stack roomy">
          <Card
            title={catalogue.example}
            aside={type.has_example && <CopyButton of={catalogue.example} text={() => type.exampleText} />}
          >
            <div class="card-body stack payload">
              <p class="muted">{type.has_example ? catalogue.exampleHelp : catalogue.noExample}</p>
              {type.has_example && (
                <Code label={catalogue.example}>
                  <Formatted json={type.exampleText} />
                </Code>
              )}
            </div>
          </Card>
          {type.has_example && session.isOwner && <FilterCard eventType={type.event_type} />}
        </div>
      </div>
    </>
  );
}

export function TypePage({ name }: { name: string }): VNode {
  const resource = useResource(name, () => readType(name));
  // An address may name what could not be a type at all.
  if (resource.error?.status === 400) return <NotFound />;
  return (
    <Loaded page resource={resource}>
      {(type) => <TypeView {...type} />}
    </Loaded>
  );
}
