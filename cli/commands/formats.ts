import type { Command } from "commander";
import type { Input } from "../../client/index.ts";
import { wholeNumber, word } from "../arguments.ts";
import { nameOf, readWhole } from "../bulk/input.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { unlessMissing } from "../missing.ts";
import { print, printJson, printLines, write } from "../output.ts";
import { readData } from "./publish.ts";
import { type SecretFlags, signingSecretOf, withSigningSecretFlags } from "./secret-flags.ts";

type Definition = Omit<Input<"putFormat">, "format_key">;

interface PreviewFlags extends SecretFlags {
  file?: string;
  type: string;
  data: string;
  id?: string;
  time?: string;
  timestamp?: number;
  endpoint?: string;
  body?: boolean;
}

/** The last second of the year 9999. A time in milliseconds is past it. */
const LAST_TIMESTAMP = 253_402_300_799;

async function readDefinition(path: string): Promise<Definition> {
  const text = await readWhole(path);
  try {
    if (!text.trimStart().startsWith("{")) throw new Error("it must be an object");
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${nameOf(path)} is not a format in JSON: ${(error as Error).message}`);
  }
}

async function preview(cli: Context, key: string | undefined, flags: PreviewFlags): Promise<void> {
  const { file, type, data, id, time, timestamp, endpoint } = flags;
  if ((key === undefined) === (file === undefined))
    throw new UsageError("Give either a format's key or --file.");
  const request = {
    format: key ?? (await readDefinition(file as string)),
    event: {
      ...cli.scope,
      event_type: type,
      event_data: await readData(data),
      event_id: id,
      event_datetime: time,
    },
    ...(await signingSecretOf(flags)),
    timestamp,
    url: endpoint,
  };
  const signed = await (await cli.connect("read")).previewFormat(request);
  await cli.show(signed, async () => {
    if (!flags.body) {
      for (const [name, value] of Object.entries(signed.headers)) await print(`${name}: ${value}`);
      await print("");
    }
    // A pipe gets the very bytes, with no line break added, so that they can be compared or signed.
    await (process.stdout.isTTY ? printLines(signed.body) : write(signed.body));
  });
}

export function addFormats(program: Command, cli: Context): void {
  const formats = program.command("formats").description("manage how webhooks look on the wire");

  formats
    .command("put <format_key> <file>")
    .description("create or replace a format, from a JSON file (- for stdin)")
    .option("--default", "use it for new subscriptions that name no format")
    .option("--no-default", "stop using it so")
    .action(async (format_key: string, file: string, flags: { default?: boolean }) => {
      const definition = await readDefinition(file);
      const client = await cli.connect("change");
      // A put replaces the whole, and mending a header should not change the format of new subscriptions.
      const isDefault =
        flags.default ??
        definition.default ??
        (await client.getFormat({ format_key }).catch(unlessMissing))?.default;
      const saved = await client.putFormat({ ...definition, default: isDefault, format_key });
      await cli.say(saved, `Saved the format ${saved.format_key}${saved.default ? ", the default" : ""}.`);
    });

  formats
    .command("get <format_key>")
    .description("print a format, as the JSON that put takes")
    .action(async (format_key: string) =>
      printJson(await (await cli.connect("read")).getFormat({ format_key })),
    );

  formats
    .command("list")
    .description("list the formats")
    .action(async () =>
      cli.showRows((await (await cli.connect("read")).listFormats()).data, "formats", {
        FORMAT: (row) => row.format_key,
        SIGNATURE: ({ signature }) => signature && `${signature.algorithm} of ${signature.signs}`,
        HEADERS: (row) => Object.keys(row.headers).join(","),
        NOTE: (row) =>
          [row.default && "default", row.built_in && "built in", !row.pings && "no pings"]
            .filter(Boolean)
            .join(", "),
      }),
    );

  formats
    .command("delete <format_key>")
    .description("delete a format that no subscription has")
    .option("-y, --yes", "do not ask")
    .action(async (format_key: string, options: { yes?: boolean }) => {
      const client = await cli.connect("change");
      await confirm(`Delete the format ${format_key}?`, options);
      await client.deleteFormat({ format_key });
      await cli.say({ format_key, deleted: true }, `Deleted the format ${format_key}.`);
    });

  const command = formats
    .command("preview [format_key]")
    .description("print the exact request for an event and a secret, and send nothing")
    .option("--file <file>", "a format that is not saved, in place of the key", word)
    .requiredOption("--type <event_type>", "the event's type", word)
    .requiredOption("-d, --data <json>", "its data: JSON, @file, or @- for stdin")
    .option("--id <event_id>", "its id", word)
    .option("--time <time>", "its event_datetime", word)
    .option(
      "--timestamp <seconds>",
      "the attempt's Unix time; now by default",
      wholeNumber(0, LAST_TIMESTAMP),
    )
    .option("--endpoint <url>", "where it would go, for a format that signs the URL", word)
    .option("--body", "print only the body");
  withSigningSecretFlags(command).action((key: string | undefined, flags: PreviewFlags) =>
    preview(cli, key, flags),
  );
}
