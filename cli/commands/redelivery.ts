import type { Command } from "commander";
import { time, word } from "../arguments.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { followJob, isSettled, recoverOutcome } from "../jobs.ts";
import { counted, note, shellWord } from "../output.ts";
import { findWebhookOrEvent, reportAttempts } from "../webhooks.ts";

/** How long to wait for replays that are queued. At an endpoint that is down or slow they can take days. */
const DELIVERY_WAIT_MS = 10_000;

const CURRENT_BODY = [
  "--current-body",
  "make the body anew, in the subscription's format as it is now",
] as const;

interface ReplayFlags {
  subscription?: string;
  currentBody?: boolean;
}

async function replay(cli: Context, id: string, flags: ReplayFlags): Promise<void> {
  const { subscription: subscription_key, currentBody: current_body } = flags;
  const client = await cli.connect("change");
  const found = await findWebhookOrEvent(client, cli.scope, id);
  if ("webhook" in found && subscription_key)
    throw new UsageError("That is a webhook, which has its subscription. --subscription is for an event.");
  const { webhooks } =
    "webhook" in found
      ? { webhooks: [await client.replayWebhook({ ...cli.scope, webhook_key: id, current_body })] }
      : await client.replayEvent({ ...cli.scope, event_id: id, subscription_key, current_body });
  await reportAttempts(cli, webhooks, webhooks);
}

interface RecoverFlags {
  since?: string;
  until?: string;
  currentBody?: boolean;
  wait: boolean;
}

async function recover(cli: Context, subscription_key: string, flags: RecoverFlags): Promise<void> {
  const { since, until, currentBody: current_body, wait } = flags;
  const client = await cli.connect("change");
  const { job_key } = await client.recoverSubscription({
    ...cli.scope,
    subscription_key,
    since,
    until,
    current_body,
  });
  if (!wait) return cli.say({ job_key }, `Started the job ${job_key}.`);
  let queuedAt: number | undefined;
  const job = await followJob(client, { ...cli.scope, job_key }, (now) => {
    if (now.status === "done") queuedAt ??= Date.now();
    return isSettled(now) || (queuedAt !== undefined && Date.now() - queuedAt >= DELIVERY_WAIT_MS);
  });
  await cli.say(job, `Replayed ${counted(job.replayed, "failed webhook")}.`);
  if (cli.flags.json || job.replayed === 0) return;
  const tenant = cli.flags.tenant ? ` -t ${shellWord(cli.flags.tenant)}` : "";
  note(`${recoverOutcome(job)}.`);
  if (job.waiting) note(`To follow the rest: reknock jobs show ${job_key} --wait${tenant}`);
  if (job.failed)
    note(
      `To see what is missing: reknock list --outstanding --subscription ${job.subscription_key}${tenant}`,
    );
}

export function addRedelivery(program: Command, cli: Context): void {
  program
    .command("resend <webhook_key>")
    .description("make an open webhook's next attempt now")
    .action(async (webhook_key: string) => {
      const client = await cli.connect("change");
      await client.resendWebhook({ ...cli.scope, webhook_key });
      const webhook = await client.getWebhook({ ...cli.scope, webhook_key });
      await reportAttempts(cli, webhook, [webhook]);
    });

  program
    .command("replay <webhook_key|event_id>")
    .description("send a finished webhook, or an event, again as new webhooks")
    .option("--subscription <key>", "for an event: only to this subscription", word)
    .option(...CURRENT_BODY)
    .action((id: string, flags: ReplayFlags) => replay(cli, id, flags));

  program
    .command("recover <subscription_key>")
    .description("send again, once each, the events that failed and have not got through since")
    .option("--since <time>", "published then or later: a time in UTC, or an age such as 2d", time("start"))
    .option("--until <time>", "published then or earlier", time("end"))
    .option(...CURRENT_BODY)
    .option("--no-wait", "print the job's key instead of following it")
    .action((key: string, flags: RecoverFlags) => recover(cli, key, flags));
}
