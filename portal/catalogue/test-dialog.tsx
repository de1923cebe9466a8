import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, updateEndpoint } from "../api.ts";
import { sendTest, type TestOutcome } from "../endpoint/test-event.tsx";
import { words } from "../on-demand/words.ts";
import { t } from "../preferences.ts";
import { Confirm } from "../ui/dialog.tsx";
import { Check } from "../ui/field.tsx";
import { Loaded, Notice } from "../ui/notices.tsx";
import { Choices } from "./choices.tsx";
import { takerOf, useTypes } from "./types.ts";

interface ExamplesProps {
  endpoint: Endpoint;
  chosen?: string;
  onChoose(eventType: string): void;
}

/** Those of the types that it takes come first. */
function Examples({ endpoint, chosen, onChoose }: ExamplesProps): VNode {
  const types = useTypes();
  const { catalogue } = words();
  const takes = takerOf(endpoint.event_types);
  return (
    <Loaded resource={types}>
      {(all) => {
        const examples = all.filter(({ has_example }) => has_example);
        if (examples.length === 0) return <p class="muted">{catalogue.noExamples}</p>;
        return (
          <Choices
            label={catalogue.anExample}
            types={[...examples.filter(takes), ...examples.filter((type) => !takes(type))]}
            boxOf={(type) => ({
              name: "example",
              checked: type.event_type === chosen,
              note: takes(type) ? undefined : catalogue.notTaken,
              onChange: () => onChoose(type.event_type),
            })}
          />
        );
      }}
    </Loaded>
  );
}

interface TestDialogProps {
  endpoint: Endpoint;
  pings: boolean;
  onTested(outcome: TestOutcome): void;
  onClose(): void;
}

export function TestDialog({ endpoint, pings, onTested, onClose }: TestDialogProps): VNode {
  const [wantsExample, setWantsExample] = useState(false);
  const [chosen, setChosen] = useState<string | undefined>(undefined);
  const [allowed, setAllowed] = useState(false);
  const [pressed, setPressed] = useState(false);
  const { catalogue } = words();
  const isExample = wantsExample || !pings;
  const needsLeave = isExample && !endpoint.accepts_examples;
  const lacking = isExample && !chosen ? catalogue.chooseOne : needsLeave && !allowed && catalogue.allowFirst;
  async function send(): Promise<void> {
    if (needsLeave) await updateEndpoint(endpoint, { accepts_examples: true });
    onTested(await sendTest(endpoint, isExample ? chosen : undefined));
  }
  return (
    <Confirm
      wide
      title={t.endpoint.test}
      help={catalogue.testHelp}
      verb={catalogue.send}
      incomplete={!!lacking}
      onIncomplete={() => setPressed(true)}
      work={send}
      onClose={onClose}
    >
      {pings && (
        <fieldset class="choices" aria-label={t.endpoint.test}>
          <Check
            name="test"
            label={catalogue.aPing}
            help={catalogue.pingHelp}
            checked={!isExample}
            onChange={() => setWantsExample(false)}
          />
          <Check
            name="test"
            label={catalogue.anExample}
            checked={isExample}
            onChange={() => setWantsExample(true)}
          />
        </fieldset>
      )}
      {isExample && <Examples endpoint={endpoint} chosen={chosen} onChoose={setChosen} />}
      {isExample && chosen && (
        <p>
          {catalogue.chosen} <code>{chosen}</code>
        </p>
      )}
      {needsLeave && (
        <Notice tone="warn">
          <Check
            label={t.form.accepts_examples}
            help={`${catalogue.whyOff} ${catalogue.staysOn}`}
            checked={allowed}
            onChange={() => setAllowed(!allowed)}
          />
        </Notice>
      )}
      {pressed && lacking && (
        <p class="field-error" role="alert">
          {lacking}
        </p>
      )}
    </Confirm>
  );
}
