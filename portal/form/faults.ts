import type { Answer } from "../api.ts";
import type { Text } from "../text/en.ts";
import type { FieldName } from "./draft.ts";

export type Cause = keyof Text["form"]["causes"];

/** One thing wrong with what was typed. It is put into words only when shown, since the language may change. */
export interface Fault {
  field: FieldName;
  cause: Cause;
  /** The part of the text that is at fault. */
  item?: string;
  /** Among the headers. */
  row?: number;
  part?: "name" | "value";
}

export type Refuse = (cause: Cause, item?: string) => void;

/** The API names a fault by its field and an English message. The first pattern to fit the two decides. */
const CAUSES: [pattern: RegExp, cause: Cause, part?: Fault["part"]][] = [
  [/^url is not allowed.*https/, "httpsOnly"],
  [/^url needs its password/, "password"],
  [/^url has a placeholder/, "urlPlaceholder"],
  [/^url has a \\/, "urlBackslash"],
  [/^url has a masked/, "urlMask"],
  [/^url is not allowed/, "notPublic"],
  [/^url .*at most/, "urlLong"],
  [/^url /, "url"],
  [/^description /, "description"],
  [/^event_types\./, "type"],
  [/^event_types /, "typesLong"],
  [/^retry_policy/, "waitsLong"],
  [/^headers\..* controls$/, "headerReserved", "name"],
  [/^headers\..* password in the URL$/, "headerLogin", "name"],
  [/^headers\..* header name$/, "headerName", "name"],
  [/^headers\..* is masked/, "headerMoved", "value"],
  [/^headers\..* part of the mask/, "headerMask", "value"],
  [/^headers\..* ASCII/, "headerAscii", "value"],
  [/^headers\..* at most/, "headerLong", "value"],
  [/^headers\./, "headerName", "name"],
  [/^headers /, "headersLong"],
  [/^filter\..* given twice$/s, "filterTwice"],
  [/^filter\..* must be a path/s, "filterPath"],
  [/^filter\..*\.numeric /s, "filterNumeric"],
  [/^filter\..* an operator/s, "filterOperator"],
  [/^filter .*at most/, "filterLong"],
  [/^filter /, "filter"],
  [/^filter\./, "filterValue"],
  [/^secret /, "secret"],
];

/** `sent` is the request's body, and `headerNames` are the form's rows. */
export function faultsIn(
  { errors = [] }: Answer<"Error">,
  sent: Record<string, unknown>,
  headerNames: string[],
): Fault[] {
  return errors.flatMap(({ field: path, message }): Fault[] => {
    const [, cause, part] = CAUSES.find(([pattern]) => pattern.test(`${path} ${message}`)) ?? [];
    const [, name, inner = ""] = /^(\w+)\.?(.*)/s.exec(path) ?? [];
    const field = (cause === "password" ? cause : name === "retry_policy" ? "gaps" : name) as FieldName;
    if (!cause) return [];
    const row = part && headerNames.indexOf(inner);
    if (part) return [{ field, cause, item: inner, part, row: row === -1 ? undefined : row }];
    const item =
      field === "event_types"
        ? (sent[field] as string[])[Number(inner)]
        : inner.replace(/\.\d+(\.(numeric|prefix|exists|anything-but))?$/, "");
    return [{ field, cause, item }];
  });
}
