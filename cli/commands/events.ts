import type { Command } from "commander";
import type { Schemas } from "../../client/index.ts";
import { wholeNumber, word } from "../arguments.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { note, printTable } from "../output.ts";
import { firstOf, remarkOn } from "../webhooks.ts";

type Event = Schemas["EventList"]["data"][number];

interface FindFlags {
  reference?: string;
  id?: string;
  unmatched?: boolean;
  limit: number;
}

/** A line for each webhook, so that it says where the event is. */
function printEvents(events: Event[]): Promise<void> {
  const lines = events.flatMap((event) =>
    (event.webhooks.length > 0 ? event.webhooks : [undefined]).map((webhook) => ({ event, webhook })),
  );
  return printTable(lines, {
    "PUBLISHED (UTC)": ({ event }) => event.created_at,
    TENANT: ({ event }) => event.tenant_key,
    "EVENT ID": ({ event }) => event.event_id,
    "EVENT TYPE": ({ event }) => event.event_type,
    WEBHOOK: ({ webhook }) => webhook?.webhook_key,
    STATUS: ({ webhook }) => webhook?.status,
    NOTE: ({ event, webhook }) =>
      [
        webhook
          ? remarkOn(webhook) || (webhook.delivered_at && `at ${webhook.delivered_at}`)
          : "matched no subscription",
        event.erased_at && "data erased",
      ]
        .filter(Boolean)
        .join("; "),
  });
}

async function find(cli: Context, { reference, id, unmatched, limit }: FindFlags): Promise<void> {
  if ([reference, id, unmatched].filter(Boolean).length !== 1)
    throw new UsageError("Give one of --reference, --id and --unmatched.");
  const query = { ...cli.scope, reference, event_id: id, unmatched };
  const client = await cli.connect("read");
  const found = await firstOf(client.events({ ...query, page_size: Math.min(limit + 1, 100) }), limit + 1);
  const events = found.slice(0, limit);
  await cli.show(events, () => (events.length > 0 ? printEvents(events) : note("No events.")));
  if (found.length > limit) note(`These are the newest ${limit}. Raise --limit for more.`);
}

export function addEvents(program: Command, cli: Context): void {
  const events = program.command("events").description("find and erase events");

  events
    .command("find")
    .description("find events, and say where each of their webhooks is")
    .option(
      "--reference <text>",
      "by a reference, such as a payment's id; in all tenants without --tenant",
      word,
    )
    .option("--id <event_id>", "by its id", word)
    .option("--unmatched", "those that matched no subscription")
    .option("-n, --limit <n>", "how many events at most", wholeNumber(1, 10_000), 50)
    .action((flags: FindFlags) => find(cli, flags));

  events
    .command("erase <event_id>")
    .description("erase an event's data, references and response excerpts, and cancel what is open")
    .option("-y, --yes", "do not ask")
    .action(async (event_id: string, options: { yes?: boolean }) => {
      const event = { ...cli.namedTenant, event_id };
      const client = await cli.connect("change");
      await confirm(
        `Erase the data of ${event.tenant_key}'s event ${event_id}, and cancel what is open?`,
        options,
      );
      await client.eraseEvent(event);
      await cli.say({ ...event, erased: true }, `Erased the data of the event ${event_id}.`);
    });
}
