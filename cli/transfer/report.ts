import { counted, note, print, printJsonLine } from "../output.ts";
import { Progress } from "../progress.ts";
import { noteWarnings } from "../warnings.ts";
import type { Row } from "./columns.ts";
import type { Outcome } from "./importer.ts";

const LOG_EVERY_ROWS = 1000;

interface Options {
  unit: string;
  dryRun: boolean;
  json?: boolean;
  sizeBytes?: number;
}

/** Tells how an import is going and how it went, in the order of the file. */
export class Report {
  readonly totals = { created: 0, updated: 0, unchanged: 0, refused: 0, new_tenants: 0, new_secrets: 0 };
  private readonly progress = new Progress();
  private rows = 0;
  private offset = 0;
  private firstNewSecret = "";

  constructor(private readonly options: Options) {}

  showProgress(batch: Row[], done: number): void {
    const { sizeBytes, unit } = this.options;
    const bytes = this.offset + ((batch.at(-1)?.endOffset ?? 0) - this.offset) * (done / batch.length);
    this.progress.show(counted(this.rows + done, unit), sizeBytes && bytes / sizeBytes);
  }

  /** Rows that were not reached have no outcome. */
  async add(batch: Row[], outcomes: Map<Row, Outcome>): Promise<void> {
    this.progress.clear();
    for (const row of batch) {
      const outcome = outcomes.get(row);
      if (outcome) await this.addRow(row, outcome);
      this.offset = row.endOffset;
    }
  }

  private async addRow({ number, where }: Row, outcome: Outcome): Promise<void> {
    const { unit, json, dryRun } = this.options;
    if ("problem" in outcome) {
      this.totals.refused++;
      if (json) await printJsonLine({ [unit]: number, error: outcome.problem });
      else note(`${where}: ${outcome.problem}`);
    } else {
      const { result, subscription_key, newTenant, newSecret } = outcome;
      this.totals[result]++;
      noteWarnings(outcome.warnings, `${where}: `);
      if (newTenant) this.totals.new_tenants++;
      if (newSecret && ++this.totals.new_secrets === 1) this.firstNewSecret = where;
      if (json)
        await printJsonLine({ [unit]: number, result, subscription_key, new_secret: newSecret || undefined });
      else if (result === "updated")
        note(`${where}: ${dryRun ? "would update" : "updated"} ${subscription_key}`);
    }
    // A log has no line to draw over.
    if (++this.rows % LOG_EVERY_ROWS === 0 && !process.stderr.isTTY)
      note(`${counted(this.rows, unit)} so far.`);
  }

  async finish(complete: boolean): Promise<void> {
    const { json, dryRun } = this.options;
    const { created, updated, unchanged, refused, new_tenants, new_secrets } = this.totals;
    if (!complete && this.rows === 0) return;
    const counts = dryRun
      ? `Dry run: would create ${created}, update ${updated}, leave ${unchanged} unchanged, refuse ${refused}`
      : `Created ${created}, updated ${updated}, unchanged ${unchanged}, refused ${refused}`;
    if (json) await printJsonLine({ ...this.totals, dry_run: dryRun, complete });
    else await print(`${complete ? "" : "Stopped early. "}${counts}. New tenants: ${new_tenants}.`);
    if (new_secrets > 0)
      note(
        `${counted(new_secrets, "subscription")} with no secret in the file ${dryRun ? "would get" : "got"} a new one, ` +
          `which no receiver has yet. The first is in ${this.firstNewSecret}. Fill in the secrets and import again, ` +
          `or hand out the new ones from "reknock subscriptions export --secrets".`,
      );
    if (!dryRun && (refused > 0 || !complete)) note("Importing the file again doubles nothing.");
  }
}
