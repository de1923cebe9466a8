import { type Command, Option } from "commander";
import type { ReknockClient, Schemas } from "../../client/index.ts";
import { oneOf, word } from "../arguments.ts";
import type { Context } from "../context.ts";
import { type Columns, figure, note } from "../output.ts";

type Row = Schemas["SubscriptionList"]["data"][number];

interface Flags {
  status?: Row["status"];
  failing?: boolean;
  externalId?: string;
}

const STATUSES: Row["status"][] = ["PENDING", "ACTIVE", "ERROR", "DISABLED"];
/** The API stops counting here. */
const MOST_COUNTED = 1000;

function destinationOf({ url, target_arn, type }: Row): string {
  return url || (target_arn ?? type);
}

const STATE: Columns<Row> = {
  SUBSCRIPTION: (row) => row.subscription_key,
  TENANT: (row) => row.tenant_key,
  "EXTERNAL ID": (row) => row.external_id,
  STATUS: (row) => (row.paused ? `${row.status} (paused)` : row.status),
  FLOW: (row) => (row.flow === "paced" ? `paced (${row.flow_reason})` : row.flow),
};

const TROUBLE: Columns<Row> = {
  "FAILING SINCE": (row) => row.failing_since,
  "LAST ERROR": (row) => row.last_error,
};

const ALL: Columns<Row> = {
  ...STATE,
  "WAITING SINCE": (row) => row.waiting_since,
  ...TROUBLE,
  "EVENT TYPES": (row) => row.event_types,
  URL: destinationOf,
};

const FAILING: Columns<Row> = {
  ...STATE,
  WAITING: ({ waiting = 0 }) => `${figure(waiting)}${waiting >= MOST_COUNTED ? "+" : ""}`,
  ...TROUBLE,
  URL: destinationOf,
};

/** An endpoint turns ERROR only when its retries have run out, which can be a day into an outage. */
async function pointToOthers(cli: Context, client: ReknockClient): Promise<void> {
  for await (const { status } of client.subscriptions({ ...cli.scope, failing: true }))
    if (status !== "ERROR")
      return note("Some endpoints are failing but are not ERROR yet. --failing lists them too.");
}

export function addSubscriptionList(subscriptions: Command, cli: Context): void {
  subscriptions
    .command("list")
    .description("list a tenant's subscriptions or, with only --status or --failing, every tenant's")
    .option("--status <status>", STATUSES.join(", "), oneOf(STATUSES))
    .addOption(
      new Option("--failing", "those that are failing, whatever their status, worst first").conflicts(
        "status",
      ),
    )
    .option("--external-id <id>", "the tenant's subscription of this name", word)
    .action(async ({ status, failing, externalId }: Flags) => {
      const client = await cli.connect("read");
      const rows = client.subscriptions({ ...cli.scope, status, failing, external_id: externalId });
      await cli.showRows(rows, failing ? "failing subscriptions" : "subscriptions", failing ? FAILING : ALL);
      if (status === "ERROR") await pointToOthers(cli, client);
    });
}
