import type { Command } from "commander";
import { oneOf, wholeNumber, words } from "../arguments.ts";
import type { Context } from "../context.ts";
import type { ExportFlags } from "../transfer/export.ts";
import type { ImportFlags } from "../transfer/import.ts";

export function addTransfer(subscriptions: Command, cli: Context): void {
  subscriptions
    .command("import <file>")
    .description("create or update subscriptions, and their tenants, from CSV or JSON Lines (- for stdin)")
    .option("--dry-run", "check every row, and change nothing")
    .option("--verify", "ping each new URL, and hold its events until it answers")
    .option("--ignore-columns <names>", "columns that are not for Reknock, such as created_at,owner", words)
    .option("--concurrency <n>", "tenants under way at once", wholeNumber(1, 64), 16)
    .action(async (file: string, flags: ImportFlags) =>
      (await import("../transfer/import.ts")).importSubscriptions(cli, file, flags),
    );

  subscriptions
    .command("export")
    .description("write a tenant's subscriptions, or every tenant's, to stdout as import reads them")
    .option("--format <format>", "jsonl or csv", oneOf(["jsonl", "csv"]), "jsonl")
    .option("--secrets", "with their signing secrets")
    .action(async (flags: ExportFlags) =>
      (await import("../transfer/export.ts")).exportSubscriptions(cli, flags),
    );
}
