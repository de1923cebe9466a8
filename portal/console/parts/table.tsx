import type { ComponentChildren, VNode } from "preact";
import { currentPage, here } from "../../router.ts";
import { tabStore } from "../../storage.ts";
import { Icon } from "../../ui/icon.tsx";

export type Column<Row> = [name: string, cell: (row: Row) => ComponentChildren];

interface TableProps<Row> {
  label: string;
  rows: Row[];
  /** The first holds the row's link. */
  columns: Column<Row>[];
  keyOf(row: Row): string;
}

/** In the delivery log's styles: on a phone a row becomes a card, without its blank cells. */
export function Table<Row>({ label, rows, columns, keyOf }: TableProps<Row>): VNode {
  return (
    <table class="log list" aria-label={label}>
      <thead>
        <tr>
          {columns.map(([name]) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)} class="linked">
            {columns.map(([name, cell], index) => {
              const content = cell(row);
              return (
                <td key={name} data-label={index > 0 ? name : undefined} class={content ? "" : "blank"}>
                  <div>{content || "–"}</div>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The cursor of the page before each one seen, since a cursor leads only onwards. The first page's is empty. */
const cursorsBefore = tabStore<string>("before");

export function Pages({ next }: { next?: string | null }): VNode | null {
  const { cursor = "" } = currentPage().query;
  if (!cursor && !next) return null;
  const before = cursorsBefore.get(cursor);
  return (
    <div class="card-foot row end">
      {cursor && (
        <a class="button" href={here({ cursor: before })}>
          <Icon name="back" />
          {before === undefined ? "First page" : "Previous"}
        </a>
      )}
      {next && (
        <a class="button" href={here({ cursor: next })} onClick={() => cursorsBefore.set(next, cursor)}>
          Next
          <Icon name="next" />
        </a>
      )}
    </div>
  );
}
