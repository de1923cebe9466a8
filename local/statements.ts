import type { Attributes } from "../functions/store/items.ts";
import type { Statement } from "../functions/store/statements.ts";

/** What one of the store's PartiQL statements asks for. */
export interface Write {
  table: string;
  /** The key, and every attribute that is set. */
  item: Attributes;
  removed: string[];
  /** The revision that the stored item must have. With none, there must be no such item. */
  read?: Attributes[string];
}

const INSERT = /^INSERT INTO "([\w.-]+)" VALUE \{'\w+':\?(?:,'\w+':\?)*\}$/;
const UPDATE = /^UPDATE "([\w.-]+)"(?: SET "\w+"=\?| REMOVE "\w+")+ WHERE "pk"=\? AND "sk"=\? AND "rev"=\?$/;

function namesIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, name]) => name as string);
}

/** Knows the two forms that `functions/store/statements.ts` writes. Any other is refused, never guessed at. */
export function writeOf({ Statement: text = "", Parameters: values = [] }: Statement): Write {
  const [, table] = INSERT.exec(text) ?? UPDATE.exec(text) ?? [];
  if (!table) throw new Error(`The local table does not know the statement: ${text}`);
  const named = namesIn(text, /(\w+)['"][:=]\?/g).map((name, index) => [name, values[index]]);
  const read = text.startsWith("UPDATE") ? named.pop()?.[1] : undefined;
  return { table, item: Object.fromEntries(named), removed: namesIn(text, /REMOVE "(\w+)"/g), read } as Write;
}

/** The items that a call to DynamoDB would store, for whoever watches the calls. */
export function itemsOf(input: { Item?: Attributes; Statements?: Statement[] }): Attributes[] {
  return input.Statements?.map((statement) => writeOf(statement).item) ?? (input.Item ? [input.Item] : []);
}
