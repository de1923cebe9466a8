import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { words } from "../on-demand/words.ts";
import { Icon } from "../ui/icon.tsx";
import { type Member, readerOf, type Shape } from "./schema.ts";
import { Some } from "./some.tsx";

type Reader = ReturnType<typeof readerOf>;

const MEMBERS_STEP = 200;
const VALUES_STEP = 30;
/** A phone has no room to indent further, so deeper rows say the rest of their path. */
const INDENTED_LEVELS = 6;

export const Deprecated = (): VNode => <span class="badge warn">{words().catalogue.deprecated}</span>;

function Notes({ description, values, limits }: Shape): VNode {
  return (
    <>
      {description && <p class="muted lines">{description}</p>}
      {limits.length > 0 && <code class="muted">{limits.join(" · ")}</code>}
      {values.length > 0 && (
        <Some items={values} step={VALUES_STEP} kind="row chips">
          {(value, index) => (
            <li key={index} class="chip">
              <code>{value}</code>
            </li>
          )}
        </Some>
      )}
    </>
  );
}

interface Level {
  read: Reader;
  /** The names of the rows that it is inside. */
  path: string[];
}

function Row({ member, read, path }: Level & { member: Member }): VNode {
  const [open, setOpen] = useState(false);
  const shape = useMemo(() => read(member.schemas), [member]);
  const { catalogue } = words();
  const { kind, name, required } = member;
  const label =
    kind === "field" ? (
      <code translate={false}>{name || '""'}</code>
    ) : (
      <em>
        {catalogue.members[kind](name)}
        {kind === "option" && shape.title && `: ${shape.title}`}
      </em>
    );
  return (
    <li>
      {path.length >= INDENTED_LEVELS && (
        <small class="muted">… {path.slice(INDENTED_LEVELS - 1).join(" › ")} ›</small>
      )}
      <div class="row">
        {shape.members.length > 0 ? (
          <button type="button" class="member" aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon name="next" />
            {label}
          </button>
        ) : (
          <span class="member">{label}</span>
        )}
        <code class="muted">{shape.type}</code>
        {required && <small class="muted">{catalogue.required}</small>}
        {shape.deprecated && <Deprecated />}
      </div>
      <Notes {...shape} />
      {open && <Members members={shape.members} read={read} path={[...path, name]} />}
    </li>
  );
}

function Members({ members, read, path }: Level & { members: Member[] }): VNode {
  return (
    <Some
      items={members}
      step={MEMBERS_STEP}
      kind={path.length < INDENTED_LEVELS ? "members" : "members flush"}
    >
      {(member, index) => <Row key={index} member={member} read={read} path={path} />}
    </Some>
  );
}

/** A level is drawn when it is opened. */
export function SchemaTree({ schema }: { schema: unknown }): VNode {
  const read = useMemo(() => readerOf(schema), [schema]);
  const shape = useMemo(() => read([schema]), [read]);
  return (
    <>
      {shape.type !== "object" && <code>{shape.type}</code>}
      <Notes {...shape} />
      {shape.members.length > 0 ? (
        <Members members={shape.members} read={read} path={[]} />
      ) : (
        <p class="muted">{words().catalogue.noFields}</p>
      )}
    </>
  );
}
