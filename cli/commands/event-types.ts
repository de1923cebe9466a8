import type { Command } from "commander";
import type { Output, ReknockClient } from "../../client/index.ts";
import { oneOf, word } from "../arguments.ts";
import type { Pushed } from "../catalogue/push.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { counted, figure, note, printJson } from "../output.ts";

type Row = Output<"listEventTypes">["data"][number];

interface PushFlags {
  dryRun?: boolean;
  enforce?: boolean;
}

async function* allTypes(client: ReknockClient, search?: string): AsyncGenerator<Row> {
  let cursor: string | undefined;
  do {
    const { data, pagination } = await client.listEventTypes({ search, cursor });
    yield* data;
    cursor = pagination.next_cursor ?? undefined;
  } while (cursor);
}

function summaryOf(results: Pushed[], dryRun = false): string {
  const counts = ["created", "updated", "unchanged", "failed"].map(
    (kind) => `${figure(results.filter(({ result }) => result === kind).length)} ${kind}`,
  );
  return `${counted(results.length, "type")}: ${counts.join(", ")}.${dryRun ? " A dry run: nothing was saved." : ""}`;
}

async function push(cli: Context, path: string, { dryRun, enforce }: PushFlags): Promise<void> {
  const sources = (await import("../catalogue/sources.ts")).findSources(path);
  if (sources.length === 0) throw new Error(`${path} has no schema in a .json, .yaml or .yml file.`);
  const client = await cli.connect("change");
  // A put replaces the whole, and mending a description should not turn enforcement off.
  const enforced = new Set<string>();
  for await (const type of allTypes(client)) if (type.enforce) enforced.add(type.event_type.toLowerCase());
  const results = await (await import("../catalogue/push.ts")).pushTypes(client, sources, {
    dryRun,
    isEnforced: (name) => enforce ?? enforced.has(name),
    onResult({ event_type, result, error }) {
      if (result !== "unchanged") note(`${result} ${event_type}${error ? `: ${error}` : ""}`);
    },
  });
  if (results.some(({ error }) => error)) process.exitCode = EXIT.failed;
  await cli.say(results, summaryOf(results, dryRun));
}

export function addEventTypes(program: Command, cli: Context): void {
  const types = program.command("event-types").description("manage the catalogue of event types");

  types
    .command("push <path>")
    .description("save a folder of JSON Schemas, or the webhooks of an OpenAPI 3.1 document")
    .option("--dry-run", "check everything, and save nothing")
    .option("--enforce", "refuse events that break these schemas")
    .option("--no-enforce", "stop refusing them")
    .action((path: string, flags: PushFlags) => push(cli, path, flags));

  types
    .command("list")
    .description("list the types")
    .option("--search <words>", "only those with these words in their name or description", word)
    .action(async ({ search }: { search?: string }) =>
      cli.showRows(allTypes(await cli.connect("read"), search), "event types", {
        TYPE: (row) => row.event_type,
        HAS: (row) => [row.has_schema && "schema", row.has_example && "example"].filter(Boolean).join(", "),
        NOTE: (row) => [row.enforce && "enforced", row.deprecated && "deprecated"].filter(Boolean).join(", "),
        DESCRIPTION: (row) => row.description.split("\n", 1)[0]?.slice(0, 80),
      }),
    );

  types
    .command("get <event_type>")
    .description("print a type, with its schema and example")
    .action(async (event_type: string) =>
      printJson(await (await cli.connect("read")).getEventType({ event_type })),
    );

  types
    .command("delete <event_type>")
    .description("take a type out of the catalogue; its events are still delivered")
    .option("-y, --yes", "do not ask")
    .action(async (event_type: string, options: { yes?: boolean }) => {
      const client = await cli.connect("change");
      await confirm(`Delete the event type ${event_type}?`, options);
      await client.deleteEventType({ event_type });
      await cli.say({ event_type, deleted: true }, `Deleted the event type ${event_type}.`);
    });

  types
    .command("complete")
    .description("say whether the catalogue has every type, so that a pattern that matches none is refused")
    .argument("<yes|no>", "", oneOf(["yes", "no"]))
    .action(async (answer: string) => {
      const saved = await (await cli.connect("change")).putCatalogue({ complete: answer === "yes" });
      await cli.say(
        saved,
        `A new pattern that matches no type is ${saved.complete ? "refused" : "saved, with a warning"}.`,
      );
    });
}
