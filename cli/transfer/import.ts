import pLimit from "p-limit";
import { SUBSCRIPTION_TYPES } from "../../functions/model/destination.ts";
import { ApiError, invalid } from "../../functions/requests/errors.ts";
import { anyTenantKey, word } from "../../functions/requests/fields.ts";
import { validate } from "../../functions/requests/validate.ts";
import { problemOf } from "../bulk/entries.ts";
import { openInput } from "../bulk/input.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import type { Fields, Row } from "./columns.ts";
import { type Addressed, Importer, type Outcome } from "./importer.ts";
import { Report } from "./report.ts";
import { rowsOf } from "./rows.ts";

export interface ImportFlags {
  dryRun?: boolean;
  verify?: boolean;
  ignoreColumns?: string[];
  concurrency: number;
}

/** Rows are held a batch at a time: enough for several tenants of 50 to be under way at once. */
const BATCH_ROWS = 1000;
const BATCH_BYTES = 8 * 1024 * 1024;

/** The rows before a break in the file are given before its error. */
async function* batchesOf(rows: AsyncIterable<Row>): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  try {
    for await (const row of rows) {
      const bytes = row.endOffset - (batch[0] ?? row).endOffset;
      if (batch.push(row) < BATCH_ROWS && bytes < BATCH_BYTES) continue;
      yield batch;
      batch = [];
    }
  } catch (error) {
    yield batch;
    throw error;
  }
  yield batch;
}

function addressed(fields: Fields, tenant: string | undefined): Addressed {
  const tenant_key = validate(anyTenantKey, fields.tenant_key ?? tenant, "tenant_key");
  if (tenant && tenant_key !== tenant)
    throw invalid("tenant_key", `is ${tenant_key}, but this import is for ${tenant}`);
  const type = fields.type && validate(word(SUBSCRIPTION_TYPES), fields.type, "type");
  if (!fields.url && (type ?? "http") === "http") throw invalid("url", "is required");
  return { ...fields, tenant_key, type };
}

export async function importSubscriptions(cli: Context, path: string, flags: ImportFlags): Promise<void> {
  const { dryRun = false, verify = false, ignoreColumns = [], concurrency } = flags;
  const input = await openInput(path);
  const client = await cli.connect(dryRun ? "read" : "change");
  const named = cli.flags.tenant ?? (await client.getIdentity()).tenant_key;
  const tenant = named ? validate(anyTenantKey, named, "--tenant") : undefined;
  const { unit, rows } = await rowsOf(input.stream, ignoreColumns);
  const importer = new Importer(client, { dryRun, verify, unit });
  const report = new Report({ unit, dryRun, json: cli.flags.json, sizeBytes: input.sizeBytes });

  /** Tenants go side by side, and each one's rows in turn, so that two rows for one endpoint never race. */
  async function importBatch(batch: Row[]): Promise<void> {
    const outcomes = new Map<Row, Outcome>();
    const byTenant = new Map<string, [Row, Addressed][]>();
    for (const row of batch) {
      try {
        if ("problem" in row) outcomes.set(row, row);
        else {
          const fields = addressed(row.fields, tenant);
          byTenant.set(fields.tenant_key, [...(byTenant.get(fields.tenant_key) ?? []), [row, fields]]);
        }
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        outcomes.set(row, { problem: problemOf(error.body) });
      }
    }
    const failures: unknown[] = [];
    await pLimit(concurrency).map(byTenant.values(), async (ofTenant) => {
      for (const [row, fields] of ofTenant) {
        if (failures.length > 0) return;
        await importer.apply(fields, row.number).then(
          (outcome) => outcomes.set(row, outcome),
          (error: unknown) => failures.push(error),
        );
        report.showProgress(batch, outcomes.size);
      }
    });
    await report.add(batch, outcomes);
    if (failures.length > 0) throw failures[0];
  }

  // Until the end, in case a closed pipe ends the process first.
  process.exitCode = EXIT.failed;
  try {
    for await (const batch of batchesOf(rows)) await importBatch(batch);
  } catch (error) {
    await report.finish(false);
    throw error;
  }
  await report.finish(true);
  if (report.totals.refused === 0) process.exitCode = 0;
}
