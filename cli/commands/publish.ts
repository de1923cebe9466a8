import { type Command, InvalidArgumentError } from "commander";
import { RawJson, ReknockError } from "../../client/index.ts";
import { each, wholeNumber, word } from "../arguments.ts";
import { readWhole } from "../bulk/input.ts";
import type { LinesFlags } from "../bulk/publish-lines.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { note, print, shellWord } from "../output.ts";
import { printWebhooks } from "../webhooks.ts";

interface Flags extends LinesFlags {
  data?: string;
  id?: string;
  time?: string;
  reference?: string[];
  orderingKey?: string;
}

function runName(text: string): string {
  if (/^[\w:-]{1,100}$/.test(text.trim())) return text.trim();
  throw new InvalidArgumentError("It must be 1-100 of A-Z a-z 0-9 _ : -");
}

export async function readData(data: string): Promise<RawJson> {
  const text = data.startsWith("@") ? await readWhole(data.slice(1)) : data;
  try {
    return new RawJson(text.trim());
  } catch (error) {
    throw new UsageError(`--data is not valid JSON: ${(error as Error).message}`);
  }
}

async function publishOne(cli: Context, flags: Flags): Promise<void> {
  const { type, data, id, time, reference, orderingKey, async } = flags;
  if (!type || data === undefined)
    throw new UsageError("Give --type and --data for one event, or a file of events, or - for stdin.");
  if (flags.run || flags.dryRun) throw new UsageError("--run and --dry-run are for a file.");
  const request = {
    ...cli.namedTenant,
    event_type: type,
    event_id: id,
    event_datetime: time,
    references: reference,
    ordering_key: orderingKey,
  };
  const event_data = await readData(data);
  const client = await cli.connect("change");
  const event = await client.publish({ ...request, event_data }, { async }).catch((error: unknown) => {
    if (error instanceof ReknockError && (error.status ?? 500) >= 500)
      note(
        `The event may have been stored. To try again safely, use --id ${shellWord(error.eventIds[0] ?? "")}`,
      );
    throw error;
  });
  await cli.show(event, async () => {
    await print(`Published ${event.event_id}.`);
    await printWebhooks(event.webhooks);
  });
}

export function addPublish(program: Command, cli: Context): void {
  program
    .command("publish [file]")
    .description("publish one event, or a file of them: JSON Lines or a JSON array (- for stdin)")
    .option("--type <event_type>", "for a file: the type of events that have none", word)
    .option("-d, --data <json>", "one event's data: JSON, @file, or @- for stdin")
    .option("--id <event_id>", "one event's id; a UUID by default", word)
    .option("--time <time>", "one event's event_datetime; now by default", word)
    .option("--reference <text>", "what to find one event by, such as a payment's id; up to 5 times", each)
    .option("--ordering-key <key>", "one event's ordering_key", word)
    .option("--async", "do not wait for first attempts")
    .option("--run <name>", "events with no event_id get <name>-<line or item number>", runName)
    .option("--concurrency <n>", "batches under way at once", wholeNumber(1, 64), 4)
    .option("--dry-run", "check the file, and publish nothing")
    .action(async (file: string | undefined, flags: Flags) => {
      if (file === undefined) return publishOne(cli, flags);
      if ((flags.data ?? flags.id ?? flags.time ?? flags.reference ?? flags.orderingKey) !== undefined)
        throw new UsageError(
          "--data, --id, --time, --reference and --ordering-key are for one event, not for a file.",
        );
      await (await import("../bulk/publish-lines.ts")).publishLines(cli, file, flags);
    });
}
