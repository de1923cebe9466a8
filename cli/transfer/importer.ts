import QuickLRU from "quick-lru";
import { type ReknockClient, ReknockError, type Schemas } from "../../client/index.ts";
import { splitPassword } from "../../functions/model/credentials.ts";
import { canonicalKey } from "../../functions/model/ids.ts";
import { MAX_SUBSCRIPTIONS, PLATFORM_TENANT } from "../../functions/model/tenant.ts";
import { ApiError } from "../../functions/requests/errors.ts";
import { problemOf } from "../bulk/entries.ts";
import { unlessMissing } from "../missing.ts";
import type { Warnings } from "../warnings.ts";
import { Claims, type Endpoint } from "./claims.ts";
import type { Fields } from "./columns.ts";

const REMEMBERED_TENANTS = 500;

export type Outcome =
  | { problem: string }
  | {
      result: "created" | "updated" | "unchanged";
      subscription_key?: string;
      newTenant?: boolean;
      newSecret?: boolean;
      warnings?: Warnings;
    };

export type Addressed = Fields & { tenant_key: string };

type Stored = Pick<Schemas["Subscription"], "subscription_key" | "external_id" | "status" | "version"> & {
  address: string;
};

interface Options {
  dryRun: boolean;
  verify: boolean;
  /** What the file's rows are called. */
  unit: string;
}

/** As answers show it. */
function comparableUrl(text: string): string {
  return URL.canParse(text) ? splitPassword(text.replace(/#.*/s, "")).url : text;
}

/** A poll subscription has none but its type. One that is temporary, as a listener's is, must not pass for a lasting one. */
function addressOf({
  type,
  url,
  target_arn,
  idle_timeout_seconds,
}: Fields | Schemas["Subscription"]): string {
  if (type === "poll") return idle_timeout_seconds ? "temporary poll" : "poll";
  return target_arn?.trim() ?? comparableUrl(url ?? "");
}

function brief(subscription: Schemas["Subscription"]): Stored {
  const { subscription_key, external_id, status, version } = subscription;
  return { subscription_key, external_id, address: addressOf(subscription), status, version };
}

/** Makes each row's subscription as the row says. One tenant's rows must be given one at a time, in order. */
export class Importer {
  private readonly claims = new Claims();
  /** Each tenant's subscriptions from before this run made any; null if there is no such tenant. */
  private readonly listed = new QuickLRU<string, Stored[] | null>({ maxSize: REMEMBERED_TENANTS });
  /** In a dry run, how many subscriptions each tenant would have gained by now. */
  private readonly planned = new Map<string, number>();

  constructor(
    private readonly client: ReknockClient,
    private readonly options: Options,
  ) {}

  /** Throws only what the next row would meet too. */
  async apply(fields: Addressed, number: number): Promise<Outcome> {
    try {
      return await this.save(fields, number);
    } catch (error) {
      if (!(error instanceof ReknockError && error.body)) throw error;
      if (![400, 404, 409, 413].includes(error.status ?? 0)) throw error;
      return { problem: problemOf(error.body) };
    }
  }

  private async subscriptionsOf(tenant_key: string): Promise<Stored[] | null> {
    const remembered = this.listed.get(tenant_key);
    if (remembered !== undefined) return remembered;
    const answer = await this.client.listSubscriptions({ tenant_key }).catch(unlessMissing);
    const stored = answer ? answer.data.map(brief) : null;
    this.listed.set(tenant_key, stored);
    return stored;
  }

  /** By key, then by external_id, then by address. So a file that gains an external_id column doubles nothing. */
  private match(fields: Addressed, stored: Stored[]): { found: Stored[]; endpoint: Endpoint } {
    const { tenant_key: tenant, subscription_key } = fields;
    const external_id = fields.external_id ? canonicalKey(fields.external_id.trim()) : undefined;
    const url = addressOf(fields);
    const byName =
      stored.find((one) => one.subscription_key === subscription_key?.toLowerCase()) ??
      stored.find((one) => one.external_id === external_id);
    const isFree = (one: Stored): boolean => !one.external_id && !this.claims.has(one.subscription_key);
    const found = byName
      ? [byName]
      : stored.filter((one) => one.address === url && (!external_id || isFree(one)));
    const key = found.length === 1 ? found[0]?.subscription_key : undefined;
    const named = Boolean(external_id ?? byName);
    return { found, endpoint: { tenant, url, externalId: external_id, key, named } };
  }

  private async save(row: Addressed, number: number): Promise<Outcome> {
    const stored = await this.subscriptionsOf(row.tenant_key);
    const { found, endpoint } = this.match(row, stored ?? []);
    const rival = this.claims.rivalOf(endpoint);
    if (rival !== undefined) {
      const earlier = `${this.options.unit} ${rival}`;
      return {
        problem: `is the same endpoint as ${earlier}; merge the two, or give each its own external_id`,
      };
    }
    if (found.length > 1)
      return {
        problem: `${found.length} subscriptions have this ${row.url ? "url" : "destination"}; name one in subscription_key`,
      };

    const { subscription_key: _, tenant_name, ...fields } = row;
    const request = { verify: this.options.verify, ...fields };
    const outcome = await (found[0]
      ? this.update(request, found[0])
      : this.create(request, stored, tenant_name));
    if ("result" in outcome) this.claims.add({ ...endpoint, key: outcome.subscription_key }, number);
    return outcome;
  }

  private async update(fields: Addressed, { subscription_key, status, version }: Stored): Promise<Outcome> {
    // Asking for ACTIVE would also overrule PENDING or ERROR, and send what is held to an endpoint that is down.
    const isSwitched = (fields.status === "DISABLED") !== (status === "DISABLED");
    const saved = await this.client.updateSubscription({
      ...fields,
      status: isSwitched ? fields.status : undefined,
      subscription_key,
      dry_run: this.options.dryRun || undefined,
    });
    return {
      result: saved.version === version ? "unchanged" : "updated",
      subscription_key,
      warnings: saved.warnings,
    };
  }

  private async create(
    fields: Addressed,
    stored: Stored[] | null,
    name: string | undefined,
  ): Promise<Outcome> {
    const { tenant_key } = fields;
    const planned = this.planned.get(tenant_key) ?? 0;
    const newTenant = !stored && planned === 0 && tenant_key !== PLATFORM_TENANT;
    const created = {
      result: "created",
      newTenant,
      newSecret: !(fields.secret ?? fields.plain_secret),
    } as const;
    // Checked first, so that a bad row leaves no tenant behind.
    const checked =
      this.options.dryRun || newTenant
        ? await this.client.createSubscription({ ...fields, dry_run: true })
        : undefined;
    if (this.options.dryRun) {
      if ((stored?.length ?? 0) + planned >= MAX_SUBSCRIPTIONS)
        return { problem: new ApiError("subscriptionLimit", String(MAX_SUBSCRIPTIONS)).message };
      this.planned.set(tenant_key, planned + 1);
      return { ...created, warnings: checked?.warnings };
    }
    if (newTenant) {
      await this.client.putTenant({ tenant_key, name });
      this.listed.set(tenant_key, []);
    }
    // An external_id makes a repeat safe by itself, and an Idempotency-Key would nearly double the table's work.
    const options = fields.external_id ? { idempotencyKey: "" } : {};
    const { subscription_key, warnings } = await this.client.createSubscription(fields, options);
    return { ...created, subscription_key, warnings };
  }
}
