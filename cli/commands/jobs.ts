import type { Command } from "commander";
import { word } from "../arguments.ts";
import type { Context } from "../context.ts";
import { followJob, isSettled } from "../jobs.ts";
import { printFields } from "../output.ts";

export function addJobs(program: Command, cli: Context): void {
  const jobs = program.command("jobs").description("see how recovers and cancellations have gone");

  jobs
    .command("list")
    .description("list a tenant's recovers of the last week, newest first")
    .option("--subscription <key>", "only this subscription's", word)
    .action(async ({ subscription }: { subscription?: string }) => {
      const { data } = await (await cli.connect("read")).listJobs({
        ...cli.scope,
        subscription_key: subscription,
      });
      await cli.showRows(data, "jobs", {
        "STARTED (UTC)": (job) => job.created_at,
        JOB: (job) => job.job_key,
        SUBSCRIPTION: (job) => job.subscription_key,
        STATUS: (job) => job.status,
        DELIVERED: (job) => job.delivered,
        WAITING: (job) => job.waiting,
        FAILED: (job) => job.failed,
      });
    });

  jobs
    .command("show <job_key>")
    .description("show a recover or a cancellation")
    .option("--wait", "follow it until it is done and nothing is waiting")
    .action(async (job_key: string, { wait }: { wait?: boolean }) => {
      const client = await cli.connect("read");
      const job = await followJob(client, { ...cli.scope, job_key }, (now) => !wait || isSettled(now));
      const others =
        job.kind === "cancel"
          ? /^(subscription_key|replayed|delivered|waiting|failed)$/
          : /^(cancelled|already_sent)$/;
      await cli.show(job, () =>
        printFields(Object.fromEntries(Object.entries(job).filter(([name]) => !others.test(name)))),
      );
    });
}
