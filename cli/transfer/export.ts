import { type ReknockClient, type Schemas, stringify } from "../../client/index.ts";
import type { Context } from "../context.ts";
import { quoteCell } from "../csv.ts";
import { unlessMissing } from "../missing.ts";
import { counted, note, plain, printJsonLine, write } from "../output.ts";
import { COLUMNS } from "./columns.ts";
import { markAsText } from "./spreadsheet.ts";

export interface ExportFlags {
  format: "jsonl" | "csv";
  secrets?: boolean;
}

type Owner = { tenant_key?: string; name?: string | null };
type Exported = Record<string, unknown>;

const TENANTS_AT_ONCE = 8;
/** Never shown, or spread over columns of their own. */
const NOT_IN_CSV = ["verify", "tls", "tls.key", "oauth2", "oauth2.client_secret"];
/** An answer shows their defaults, but an import of them would be refused. */
const NOT_FOR_POLL = { retry_policy: undefined, timeout_seconds: undefined, catch_up: undefined };
const SECRETS = ["secret", "plain_secret"];

function withoutNulls(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

function tlsOf({ tls }: Schemas["Subscription"]): object | null {
  if (!tls) return null;
  const { ca, cert, certificate_key } = tls;
  return withoutNulls(certificate_key ? { ca, certificate_key } : { ca, cert });
}

async function exported(
  client: ReknockClient,
  listed: Schemas["Subscription"],
  { name }: Owner,
  secrets: boolean,
): Promise<Exported> {
  const key = { tenant_key: listed.tenant_key, subscription_key: listed.subscription_key };
  // A list leaves out the certificates.
  const subscription = listed.tls ? await client.getSubscription(key) : listed;
  const revealed = secrets ? await client.getSecret(key) : undefined;
  const secretField = subscription.secret_kind === "plain" ? "plain_secret" : "secret";
  const all: Exported = {
    ...subscription,
    ...(subscription.type === "poll" && NOT_FOR_POLL),
    url: subscription.url || undefined,
    tenant_name: name ?? undefined,
    target_arn: subscription.target_arn ?? undefined,
    role_arn: subscription.role_arn ?? undefined,
    tls: tlsOf(subscription),
    oauth2: subscription.oauth2 && withoutNulls(subscription.oauth2),
    // With Ed25519, `secret` is the public key, which could not sign if it were imported.
    [secretField]: subscription.secret_kind === "ed25519" ? revealed?.private_key : revealed?.secret,
  };
  return Object.fromEntries(COLUMNS.map((column) => [column.name, all[column.name]]));
}

async function ofTenant(client: ReknockClient, owner: Owner, secrets: boolean): Promise<Exported[]> {
  const { data } = await client.listSubscriptions({ tenant_key: owner.tenant_key });
  const rows: (Exported | undefined)[] = [];
  for (const listed of data) rows.push(await exported(client, listed, owner, secrets).catch(unlessMissing));
  return rows.filter((row) => row !== undefined);
}

/** In the order of the tenants' keys, reading a few ahead. What is deleted meanwhile is left out. */
async function* everyRow(cli: Context, secrets: boolean): AsyncGenerator<Exported> {
  const client = await cli.connect("read");
  const { tenant_key, tenant_name } = await client.getIdentity(cli.scope);
  if (tenant_key) return yield* await ofTenant(client, { tenant_key, name: tenant_name }, secrets);
  const ahead: Promise<Exported[] | undefined>[] = [];
  for await (const tenant of client.tenants()) {
    const reading = ofTenant(client, tenant, secrets).catch(unlessMissing);
    // Its failure is thrown when its turn comes.
    reading.catch(() => undefined);
    if (ahead.push(reading) === TENANTS_AT_ONCE) yield* (await ahead.shift()) ?? [];
  }
  for (const reading of ahead) yield* (await reading) ?? [];
}

function cellOf(row: Exported, column: string): string {
  const [outer = "", inner] = column.split(".");
  const value: unknown = inner ? Object(row[outer])[inner] : row[outer];
  if (value === null || value === undefined) return "";
  if (typeof value === "string") return markAsText(value);
  if (column === "event_types") return markAsText((value as string[]).join(", "));
  return stringify(value).replace(/^\{\}$/, "");
}

function writeRow(cells: string[]): Promise<void> {
  const safe = process.stdout.isTTY ? cells.map(plain) : cells;
  return write(`${safe.map(quoteCell).join(",")}\r\n`);
}

/** Reknock never shows these again, so a row that has them is whole only in this deployment. */
function hasHiddenParts({ url, headers, tls, oauth2 }: Exported): boolean {
  return Boolean(
    (url && new URL(String(url)).username) ||
      Object.keys(Object(headers)).length ||
      Object(tls).cert ||
      oauth2,
  );
}

export async function exportSubscriptions(
  cli: Context,
  { format, secrets = false }: ExportFlags,
): Promise<void> {
  const omitted = secrets ? NOT_IN_CSV : [...NOT_IN_CSV, ...SECRETS];
  const columns = COLUMNS.map(({ name }) => name).filter((name) => !omitted.includes(name));
  const rows = everyRow(cli, secrets);
  let partial = 0;
  // A refusal should leave no header behind.
  let next = await rows.next();
  if (format === "csv") await writeRow(columns);
  for (; !next.done; next = await rows.next()) {
    const row = next.value;
    if (hasHiddenParts(row)) partial++;
    await (format === "csv" ? writeRow(columns.map((column) => cellOf(row, column))) : printJsonLine(row));
  }
  if (secrets && partial > 0)
    note(
      `Header values, URL passwords, TLS keys and OAuth2 client secrets are never shown. ` +
        `To import into another deployment, add those of ${counted(partial, "subscription")}.`,
    );
}
