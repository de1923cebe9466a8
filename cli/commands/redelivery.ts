import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { time, word } from "../arguments.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { counted } from "../output.ts";
import { Progress } from "../progress.ts";
import { findWebhookOrEvent, reportAttempts } from "../webhooks.ts";

const JOB_POLL_MS = 500;

async function replay(cli: Context, id: string, subscription_key: string | undefined): Promise<void> {
  const client = await cli.connect("change");
  const found = await findWebhookOrEvent(client, cli.scope, id);
  if ("webhook" in found && subscription_key)
    throw new UsageError("That is a webhook, which has its subscription. --subscription is for an event.");
  const { webhooks } =
    "webhook" in found
      ? { webhooks: [await client.replayWebhook({ ...cli.scope, webhook_key: id })] }
      : await client.replayEvent({ ...cli.scope, event_id: id, subscription_key });
  await reportAttempts(cli, webhooks, webhooks);
}

interface RecoverFlags {
  since?: string;
  until?: string;
  wait: boolean;
}

async function recover(cli: Context, subscription_key: string, flags: RecoverFlags): Promise<void> {
  const { since, until, wait } = flags;
  const client = await cli.connect("change");
  const { job_key } = await client.recoverSubscription({ ...cli.scope, subscription_key, since, until });
  if (!wait) return cli.say({ job_key }, `Started the job ${job_key}.`);
  const progress = new Progress();
  for (; ; await sleep(JOB_POLL_MS)) {
    const job = await client.getJob({ ...cli.scope, job_key });
    const replayed = `Replayed ${counted(job.replayed, "failed webhook")}.`;
    if (job.status === "done") {
      progress.clear();
      return cli.say(job, replayed);
    }
    progress.show(`${replayed} It goes on if you leave.`);
  }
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
    .action((id: string, { subscription }: { subscription?: string }) => replay(cli, id, subscription));

  program
    .command("recover <subscription_key>")
    .description("send again, once each, the events that failed and have not got through since")
    .option("--since <time>", "published then or later: a time in UTC, or an age such as 2d", time("start"))
    .option("--until <time>", "published then or earlier", time("end"))
    .option("--no-wait", "print the job's key instead of following it")
    .action((key: string, flags: RecoverFlags) => recover(cli, key, flags));
}
