import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Answer, type Refusal, request } from "../api.ts";
import { inWords } from "../form/fault-list.tsx";
import { type Fault, faultsIn } from "../form/faults.ts";
import { readFilter, readTypes } from "../form/readers.ts";
import { useAction } from "../hooks.ts";
import { words } from "../on-demand/words.ts";
import { Button } from "../ui/buttons.tsx";
import { bind, Field } from "../ui/field.tsx";
import { Loaded, Notice, Problem } from "../ui/notices.tsx";
import { takerOf, useTypes } from "./types.ts";

type Preview = Answer<"FilterPreview">;

async function tryFilter(event_type: string, typed: string): Promise<Preview | Fault[]> {
  const faults: Fault[] = [];
  const filter = readFilter(typed, (cause, item) => void faults.push({ field: "filter", cause, item }));
  if (faults.length > 0) return faults;
  return request<Preview>("POST", "/v1/filter-previews", { event_type, filter }).catch((error: Refusal) => {
    const refused = error.body ? faultsIn(error.body, { filter }, []) : [];
    return refused.length > 0 ? refused : Promise.reject(error);
  });
}

function Result({ matches, paths }: Preview): VNode {
  const { catalogue } = words();
  return (
    <Notice tone={matches ? "good" : "warn"} title={matches ? catalogue.wouldSend : catalogue.wouldSkip}>
      {paths
        .filter((one) => !one.matches)
        .map(({ path, present }) => (
          <p key={path}>
            <code>{path}</code>: {present ? catalogue.otherValue : catalogue.absent}
          </p>
        ))}
    </Notice>
  );
}

/** The API judges, so the answer is the one that a published event would get. */
export function FilterTrial({ eventType, typedFilter }: { eventType: string; typedFilter: string }): VNode {
  const action = useAction();
  const [tried, setTried] = useState<{ asked: string; result: Preview | Fault[] } | undefined>(undefined);
  const asked = `${eventType} ${typedFilter}`;
  const result = tried?.asked === asked ? tried.result : undefined;
  const run = (): Promise<void> =>
    action.run(async () => setTried({ asked, result: await tryFilter(eventType, typedFilter) }));
  return (
    <>
      <div>
        <Button icon="filter" busy={action.busy} onClick={run}>
          {words().catalogue.tryIt}
        </Button>
      </div>
      <Problem error={action.error} />
      <div class="announcements" role="status">
        {Array.isArray(result) ? (
          <Notice tone="bad">{inWords(result)}</Notice>
        ) : (
          result && <Result {...result} />
        )}
      </div>
    </>
  );
}

/** For the endpoint's form: against the example of one of the types that it takes. */
export function FilterPreview({
  typedTypes,
  typedFilter,
}: {
  typedTypes: string;
  typedFilter: string;
}): VNode {
  const types = useTypes();
  const [chosen, setChosen] = useState("");
  const { catalogue } = words();
  const takes = takerOf(readTypes(typedTypes, () => {}));
  return (
    <Loaded resource={types}>
      {(all) => {
        const names = all
          .filter((type) => type.has_example && takes(type))
          .map(({ event_type }) => event_type);
        const eventType = names.includes(chosen) ? chosen : names[0];
        if (!eventType) return <small class="muted">{catalogue.nothingToTry}</small>;
        return (
          <div class="stack">
            <Field label={catalogue.tryOn}>
              <select {...bind(eventType, setChosen)}>
                {names.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </Field>
            <FilterTrial eventType={eventType} typedFilter={typedFilter} />
          </div>
        );
      }}
    </Loaded>
  );
}
