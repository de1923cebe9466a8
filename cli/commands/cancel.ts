import { type Command, Option } from "commander";
import type { Input, ReknockClient, Schemas } from "../../client/index.ts";
import { each, time, word } from "../arguments.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { cancelOutcome, followJob } from "../jobs.ts";
import { counted, note, printLines } from "../output.ts";

type Selector = Omit<Input<"cancel">, "dry_run">;

interface Flags {
  id?: string[];
  idsFile?: string;
  reference?: string;
  type?: string;
  since?: string;
  until?: string;
  dryRun?: boolean;
  yes?: boolean;
  wait: boolean;
}

/** The API's limit. */
const IDS_A_REQUEST = 1000;

/** One for each request that it takes. */
async function selectorsOf(
  cli: Context,
  { id, idsFile, reference, type, since, until }: Flags,
): Promise<Selector[]> {
  if ((id ?? idsFile ?? reference ?? type ?? since ?? until) === undefined)
    throw new UsageError(
      "Say which webhooks: give --id, --ids-file, --reference, --type, --since or --until.",
    );
  const shared = { ...cli.scope, reference, event_type: type, created_after: since, created_before: until };
  if (!id && !idsFile) return [shared];
  const tenant = cli.namedTenant;
  const ids = [...(idsFile ? await (await import("../bulk/ids.ts")).readEventIds(idsFile) : new Set(id))];
  return Array.from({ length: Math.ceil(ids.length / IDS_A_REQUEST) }, (_, index) => ({
    ...shared,
    ...tenant,
    event_ids: ids.slice(index * IDS_A_REQUEST, (index + 1) * IDS_A_REQUEST),
  }));
}

async function count(client: ReknockClient, selectors: Selector[]): Promise<Schemas["DryRun"]> {
  const total = { matched: 0, complete: true };
  for (const selector of selectors) {
    const { matched, complete } = (await client.cancel({ ...selector, dry_run: true })) as Schemas["DryRun"];
    total.matched += matched;
    total.complete &&= complete;
  }
  return total;
}

/** Every job is started before any is followed, since webhooks go on being sent meanwhile. */
async function start(client: ReknockClient, selectors: Selector[]): Promise<string[]> {
  const keys: string[] = [];
  try {
    for (const selector of selectors)
      keys.push(((await client.cancel(selector)) as Schemas["NewJob"]).job_key);
    return keys;
  } catch (error) {
    if (keys.length > 0)
      note(`Only ${keys.length} of ${selectors.length} jobs were started. Repeating this is safe.`);
    throw error;
  }
}

async function cancel(cli: Context, flags: Flags): Promise<void> {
  const selectors = await selectorsOf(cli, flags);
  const client = await cli.connect(flags.dryRun ? "read" : "change");
  // Counting takes time in which more would go out, so it is left out when nobody is to be asked.
  if (flags.dryRun || !flags.yes) {
    const found = await count(client, selectors);
    const webhooks = `${found.complete ? "" : "at least "}${counted(found.matched, "webhook")} of ${cli.flags.tenant ?? "all tenants"}`;
    if (flags.dryRun) return cli.say(found, `Would cancel ${webhooks}.`);
    if (found.matched === 0 && found.complete)
      return cli.say(found, "No matching webhook is open or outstanding.");
    await confirm(`Cancel ${webhooks}?`, flags);
  }
  const job_keys = await start(client, selectors);
  if (!flags.wait)
    return cli.show({ job_keys }, () =>
      printLines(job_keys.map((key) => `Started the job ${key}.`).join("\n")),
    );
  const total = { cancelled: 0, already_sent: 0 };
  for (const job_key of job_keys) {
    const job = await followJob(client, { job_key });
    total.cancelled += job.cancelled ?? 0;
    total.already_sent += job.already_sent ?? 0;
  }
  await cli.say({ job_keys, ...total }, `${cancelOutcome(total)}.`);
}

export function addCancel(program: Command, cli: Context): void {
  program
    .command("cancel")
    .description("stop the webhooks that match every flag, of --tenant or of all tenants")
    .option("--id <event_id>", "this event's; repeat it for more", each)
    .addOption(
      new Option("--ids-file <file>", "event ids, one on each line (- for stdin)")
        .argParser(word)
        .conflicts("id"),
    )
    .option("--reference <text>", "those of events with this reference", word)
    .option("--type <event_type>", "those of this type", word)
    .option("--since <time>", "created then or later: a time in UTC, or an age such as 2h", time("start"))
    .option("--until <time>", "created then or earlier", time("end"))
    .option("--dry-run", "only count them")
    .option("-y, --yes", "do not count them and ask first")
    .option("--no-wait", "print the job's key instead of following it")
    .action((flags: Flags) => cancel(cli, flags));
}
