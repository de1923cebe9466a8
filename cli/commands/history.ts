import type { Command } from "commander";
import { stringify } from "../../client/index.ts";
import { oneOf, time, wholeNumber, word } from "../arguments.ts";
import type { Context } from "../context.ts";
import { writeCsv } from "../csv.ts";
import { note, printFields, printJsonLine, printTable, terminalJson, write } from "../output.ts";
import { printStats } from "../stats.ts";
import { tail } from "../tail.ts";
import {
  findWebhookOrEvent,
  latest,
  printWebhooks,
  WEBHOOK_COLUMNS,
  type Webhook,
  type WebhookQuery,
} from "../webhooks.ts";

const STATUSES: Webhook["status"][] = ["sent", "failed", "pending_shipment", "on_queue"];

interface Filters {
  status?: Webhook["status"];
  outstanding?: boolean;
  type?: string;
  subscription?: string;
  since?: string;
  until?: string;
}

const SUBSCRIPTION = ["--subscription <key>", "only this subscription's", word] as const;
const TYPE = ["--type <event_type>", "only of this type", word] as const;

function withRange(command: Command): Command {
  return command
    .option(...SUBSCRIPTION)
    .option("--since <time>", "created then or later: a time in UTC, or an age such as 2h", time("start"))
    .option("--until <time>", "created then or earlier", time("end"));
}

function withFilters(command: Command): Command {
  return withRange(command)
    .option(...TYPE)
    .option("--status <status>", STATUSES.join(", "), oneOf(STATUSES))
    .option("--outstanding", "one for each event that has not reached a subscription yet");
}

function queryOf(cli: Context, filters: Filters): WebhookQuery {
  return {
    ...cli.scope,
    status: filters.status,
    outstanding: filters.outstanding,
    event_type: filters.type,
    subscription_key: filters.subscription,
    created_after: filters.since,
    created_before: filters.until,
  };
}

function printData(name: string, data: unknown): Promise<void> {
  return write(`\n${name}:\n${terminalJson(stringify(data ?? null))}\n\n`);
}

async function show(cli: Context, id: string): Promise<void> {
  const client = await cli.connect("read");
  const found = await findWebhookOrEvent(client, cli.scope, id);
  if ("event" in found) {
    const { event_data, webhooks, ...fields } = found.event;
    return cli.show(found.event, async () => {
      await printFields(fields);
      await printData("event_data", event_data);
      await printWebhooks(webhooks);
    });
  }
  const { webhook_data, ...fields } = found.webhook;
  const { data: attempts } = await client.listAttempts({ ...cli.scope, webhook_key: id });
  await cli.show({ ...found.webhook, attempts }, async () => {
    await printFields(fields);
    await printData("webhook_data", webhook_data);
    await printTable(attempts, {
      ATTEMPT: (attempt) => attempt.number,
      "STARTED (UTC)": (attempt) => attempt.started_at,
      TRIGGER: (attempt) => attempt.trigger,
      MS: (attempt) => attempt.duration_ms,
      RESULT: (attempt) =>
        attempt.error ?? (attempt.response_status ? `HTTP ${attempt.response_status}` : "accepted"),
      URL: ({ url, redirect_to }) => (redirect_to ? `${url} (redirects to ${redirect_to})` : url),
      RESPONSE: (attempt) => attempt.response_body,
    });
  });
}

function addList(parent: Command, cli: Context): void {
  withFilters(parent.command("list").description("list webhooks, newest first"))
    .option("-n, --limit <n>", "how many at most", wholeNumber(1, 10_000), 50)
    .action(async ({ limit, ...filters }: Filters & { limit: number }) => {
      const query = { ...queryOf(cli, filters), include_data: cli.flags.json === true };
      const webhooks = await latest(await cli.connect("read"), query, limit + 1);
      await cli.showRows(
        webhooks.slice(0, limit),
        filters.outstanding ? "outstanding events" : "webhooks",
        WEBHOOK_COLUMNS,
      );
      if (webhooks.length > limit)
        note(`These are the newest ${limit}. Raise --limit, or use "reknock export".`);
    });
}

export function addHistory(program: Command, cli: Context): void {
  addList(program, cli);
  addList(program.command("webhooks").description('"webhooks list" is the long name of "list"'), cli);

  program
    .command("tail")
    .description("follow new webhooks, and what becomes of them")
    .option(...SUBSCRIPTION)
    .option(...TYPE)
    .option("-n, --last <n>", "how many earlier ones to begin with", wholeNumber(1, 1000), 10)
    .action(({ last, ...filters }: Filters & { last: number }) => tail(cli, queryOf(cli, filters), last));

  program
    .command("show <webhook_key|event_id>")
    .description("show a webhook and its attempts, or an event and its webhooks")
    .action((id: string) => show(cli, id));

  withRange(
    program.command("stats").description("count webhooks by status and hour, and what is outstanding"),
  ).action(async (filters: Filters) => {
    const stats = await (await cli.connect("read")).getStats(queryOf(cli, filters));
    await cli.show(stats, () => printStats(stats, Boolean(filters.since ?? filters.until)));
  });

  withFilters(program.command("export").description("write every matching webhook to stdout, newest first"))
    .option("--format <format>", "jsonl or csv", oneOf(["jsonl", "csv"]), "jsonl")
    .option("--no-data", "leave out the payloads, which is quicker")
    .action(async ({ format, data, ...filters }: Filters & { format: string; data: boolean }) => {
      const webhooks = (await cli.connect("read")).webhooks({ ...queryOf(cli, filters), include_data: data });
      if (format === "csv") await writeCsv(webhooks, data);
      else for await (const webhook of webhooks) await printJsonLine(webhook);
    });
}
