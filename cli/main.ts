#!/usr/bin/env node
import { Command, Option } from "commander";
import { ReknockError } from "../client/index.ts";
import { VERSION } from "../functions/config/version.ts";
import { wholeNumber, word } from "./arguments.ts";
import { addCancel } from "./commands/cancel.ts";
import { addCertificates } from "./commands/certificates.ts";
import { addDev } from "./commands/dev.ts";
import { addEventTypes } from "./commands/event-types.ts";
import { addEvents } from "./commands/events.ts";
import { addFormats } from "./commands/formats.ts";
import { addHistory } from "./commands/history.ts";
import { addJobs } from "./commands/jobs.ts";
import { addLinks } from "./commands/links.ts";
import { addListen } from "./commands/listen.ts";
import { addOperations } from "./commands/operations.ts";
import { addPublish } from "./commands/publish.ts";
import { addRedelivery } from "./commands/redelivery.ts";
import { addSubscriptions } from "./commands/subscriptions.ts";
import { addTenants } from "./commands/tenants.ts";
import { addTokens } from "./commands/tokens.ts";
import { Context } from "./context.ts";
import { EXIT, UsageError } from "./exit.ts";
import { note } from "./output.ts";

// Whatever loads zod, the AWS SDK or the handlers is imported by the command that needs it.

const program = new Command("reknock")
  .description("Outbound webhooks in your own AWS account.")
  .version(VERSION)
  .configureHelp({ showGlobalOptions: true })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage))
  .option("-t, --tenant <key>", "the tenant to act for", word)
  .option("--json", "print JSON instead of a table")
  .option("--stack <name>", "a CloudFormation stack (or REKNOCK_STACK)", word)
  .option("--instance <name>", "which Reknock, if the stack has several", word)
  .option("--region <region>", "the stack's AWS region", word)
  .option("--profile <name>", "the AWS profile to use", word)
  .addOption(
    new Option("--local <dir>", "a local run, by its data folder").argParser(word).conflicts("stack"),
  )
  .addOption(
    new Option("--url <url>", "an API, by its URL (or REKNOCK_URL)")
      .argParser(word)
      .conflicts(["stack", "local"]),
  )
  .option("--token <token>", "the token to use (or REKNOCK_TOKEN, which ps does not show)", word)
  .option("--retries <n>", "how often to repeat a request that is safe to repeat", wholeNumber(0, 1000), 5);

const context = new Context(() => program.opts());
addDev(program);
addTenants(program, context);
addTokens(program, context);
addLinks(program, context);
addSubscriptions(program, context);
addEventTypes(program, context);
addFormats(program, context);
addCertificates(program, context);
addPublish(program, context);
addListen(program, context);
addHistory(program, context);
addEvents(program, context);
addRedelivery(program, context);
addCancel(program, context);
addJobs(program, context);
addOperations(program, context);

function explain(error: Error): string {
  if (!(error instanceof ReknockError) || !error.body) return error.message;
  const needsTenant =
    error.body.errors?.some(({ field, message }) => field === "tenant_key" && message === "is required") &&
    !context.flags.tenant;
  return `${error.message} (${error.code})${needsTenant ? " Name the tenant with --tenant." : ""}`;
}

// A reader such as `head` has seen all it wants. Work that is cut short has set the exit code beforehand.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") note(`reknock: ${error.message}`);
  process.exit(error.code === "EPIPE" ? undefined : EXIT.failed);
});

await program.parseAsync().catch((error: Error) => {
  note(`reknock: ${explain(error)}`);
  // Through the callback, so that output still on its way down a pipe is not lost.
  process.stdout.write("", () => process.exit(error instanceof UsageError ? EXIT.usage : EXIT.failed));
});
