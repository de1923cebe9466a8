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
  [/^type /, "typeOff"],
  [/^(target|role)_arn .*own AWS account/, "arnOurs"],
  [/^(target|role)_arn .*(partition|region)/, "arnRegion"],
  [/^target_arn .*queue's/, "arnQueue"],
  [/^target_arn .*event bus's/, "arnBus"],
  [/^role_arn can be assumed without/, "roleOpen"],
  [/^role_arn /, "arnRole"],
  [/^target_arn /, "line"],
  [/^event_types\..*catalogue/, "typeUnknown"],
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
  [/^secret is a public/, "secretPublic"],
  [/^(secret must be whsk_|signing is )/, "secretKind"],
  [/^secret /, "secret"],
  [/^plain_secret /, "secretLong"],
  [/^signing cannot be ed25519/, "formatSigning"],
  [/^format /, "format"],
  [/^tls .*https/, "tlsHttps"],
  [/^tls\.\w+ expired on/, "pemExpired"],
  [/^tls\.\w+ is not valid until/, "pemEarly"],
  [/^tls\.\w+ does not match/, "keyMismatch"],
  [/^tls\.\w+ is encrypted/, "keyEncrypted"],
  [/^tls\.\w+ is a certificate request/, "pemRequest"],
  [/^tls\.\w+ is a PKCS #7/, "pemPkcs7"],
  [/^tls\.\w+ .*(cut short|damaged)/, "pemDamaged"],
  [/^tls\.\w+ .*at most/, "pemLong"],
  [/^tls\.\w+ cannot be used/, "pemWeak"],
  [/^tls\.key has more than one/, "keyTwice"],
  [/^tls\.key /, "keyPem"],
  [/^tls\.(ca|cert) /, "certPem"],
  [/^oauth2\.token_url .*(user name|password)/, "tokenLogin"],
  [/^oauth2\.\w+ .*(at most|one line)/, "line"],
  [/^oauth2\.\w+ /, "required"],
  [/^oauth2 /, "oauth2Login"],
];

/** By cause or by the API's field, where the form shows a fault at another. */
const FIELDS: Record<string, FieldName> = {
  password: "password",
  secretKind: "secret",
  retry_policy: "gaps",
  plain_secret: "secret",
  tls: "url",
  oauth2: "token_url",
};

/** `sent` is the request's body, and `headerNames` are the form's rows. */
export function faultsIn(
  { errors = [] }: Answer<"Error">,
  sent: Record<string, unknown>,
  headerNames: string[],
): Fault[] {
  return errors.flatMap(({ field: path, message }): Fault[] => {
    // A token's URL has the same faults as the endpoint's.
    const named = /user name|password/.test(message) ? path : path.replace("oauth2.token_url", "url");
    const [, cause, part] = CAUSES.find(([pattern]) => pattern.test(`${named} ${message}`)) ?? [];
    const [, name, inner = ""] = /^(\w+)\.?(.*)/s.exec(path) ?? [];
    if (!cause) return [];
    if (inner && (name === "tls" || name === "oauth2"))
      return [{ field: inner as FieldName, cause, item: /\d{4}-\d\d-\d\d/.exec(message)?.[0] }];
    const field = FIELDS[cause] ?? FIELDS[name ?? ""] ?? (name as FieldName);
    const row = part && headerNames.indexOf(inner);
    if (part) return [{ field, cause, item: inner, part, row: row === -1 ? undefined : row }];
    const item =
      field === "event_types"
        ? (sent[field] as string[])[Number(inner)]
        : inner.replace(/\.\d+(\.(numeric|prefix|exists|anything-but))?$/, "");
    const nearest = cause === "typeUnknown" && /did you mean "?([^\s"?]+)/i.exec(message)?.[1];
    const hint: Fault[] = nearest ? [{ field, cause: "typeNearest", item: nearest }] : [];
    return [{ field, cause, item }, ...hint];
  });
}
