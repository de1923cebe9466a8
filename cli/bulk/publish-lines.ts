import { type ReknockClient, stringify } from "../../client/index.ts";
import { ApiError } from "../../functions/requests/errors.ts";
import { readPublication } from "../../functions/requests/publication.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { counted, note, print, printJsonLine } from "../output.ts";
import { Progress } from "../progress.ts";
import { sendInBatches } from "./batches.ts";
import { type Entry, entriesOf, problemOf } from "./entries.ts";
import { keepingOrder } from "./in-order.ts";
import { openInput } from "./input.ts";
import { piecesOf } from "./pieces.ts";

export interface LinesFlags {
  type?: string;
  run?: string;
  async?: boolean;
  concurrency: number;
  dryRun?: boolean;
}

function refused({ number, endOffset }: Entry, problem: string): Entry {
  return { number, endOffset, problem };
}

async function publishBatch(
  client: ReknockClient,
  entries: Entry[],
  { async }: LinesFlags,
): Promise<Entry[]> {
  const events = entries.flatMap((entry) => ("event" in entry ? [entry.event] : []));
  if (events.length === 0) return entries;
  const { results } = await client.publishBatch({ events }, { async });
  return entries.map((entry) => {
    if ("problem" in entry) return entry;
    const result = results.shift();
    if (!result) return refused(entry, "had no answer");
    if ("error" in result) return refused(entry, problemOf(result.error));
    return { ...entry, unmatched: result.webhooks.length === 0 };
  });
}

/** All that the API would check without reading its table. */
function checkOffline(entry: Entry): Entry {
  try {
    if ("event" in entry) readPublication(stringify(entry.event));
    return entry;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return refused(entry, problemOf(error.body));
  }
}

function howToRepeat(run: string | undefined, unit: string): string {
  return run
    ? `To publish this input again without doubling any event, keep every ${unit} where it is and use --run ${run}`
    : "Events are known by their event_id, so publishing this input again doubles none.";
}

export async function publishLines(cli: Context, path: string, flags: LinesFlags): Promise<void> {
  const { tenant, json } = cli.flags;
  const client = flags.dryRun ? undefined : await cli.connect("change");
  const input = await openInput(path);
  const pieces = await piecesOf(input.stream);
  const { unit } = pieces;
  const progress = new Progress();
  const totals = { accepted: 0, refused: 0, run: undefined as string | undefined };
  let unmatched: { count: number; first: string } | undefined;
  let mayHaveStored = false;

  async function runName(): Promise<string> {
    if (totals.run) return totals.run;
    totals.run = flags.run ?? (await input.name());
    progress.clear();
    // Before any such event is sent, so that it has been said however the run ends.
    if (client && !flags.run)
      note(`Events with no event_id get ${totals.run}-<${unit}>. ${howToRepeat(totals.run, unit)}`);
    return totals.run;
  }

  async function report(entries: Entry[]): Promise<void> {
    for (const entry of entries) {
      totals["event" in entry ? "accepted" : "refused"]++;
      if ("event" in entry && entry.unmatched) {
        const { event_type, tenant_key } = entry.event;
        unmatched ??= { count: 0, first: `${unit} ${entry.number}, ${event_type} for ${tenant_key}` };
        unmatched.count++;
      }
      if ("event" in entry) continue;
      progress.clear();
      if (json) await printJsonLine({ [unit]: entry.number, error: entry.problem });
      else note(`${unit} ${entry.number}: ${entry.problem}`);
    }
    const done = input.sizeBytes && (entries.at(-1)?.endOffset ?? 0) / input.sizeBytes;
    progress.show(`${counted(totals.accepted, "event")}, ${totals.refused} refused`, done);
  }

  // Until the end, in case a closed pipe ends the process first.
  process.exitCode = EXIT.failed;
  const entries = entriesOf(pieces, { tenant, type: flags.type, runName });
  const failure = await sendInBatches(entries, () => input.stream.destroy(), {
    concurrency: flags.concurrency,
    send: keepingOrder(async (batch) => {
      if (!client) return batch.map(checkOffline);
      mayHaveStored ||= batch.some((entry) => "event" in entry);
      return publishBatch(client, batch, flags);
    }),
    report,
  }).catch((error: Error) => error);
  progress.clear();

  const events = counted(totals.accepted, "event");
  const verdict = client ? `Published ${events}` : `${events} would be sent`;
  if (json) await printJsonLine({ ...totals, unmatched: unmatched?.count, complete: !failure });
  else
    await print(`${failure ? "Stopped early. " : ""}${verdict}; ${counted(totals.refused, unit)} refused.`);
  if (unmatched)
    note(
      `${counted(unmatched.count, "event")} matched no subscription and went nowhere. The first is ${unmatched.first}.`,
    );
  if (mayHaveStored && (failure || totals.refused > 0)) note(howToRepeat(totals.run, unit));
  if (failure) throw failure;
  if (totals.refused === 0) process.exitCode = 0;
}
