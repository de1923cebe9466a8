import type { Attributes } from "../../functions/store/items.ts";
import { TABLE_SCHEMA } from "../../functions/store/schema.ts";
import type { WireRequest, WireResponse } from "../../local/stand-ins/index.ts";
import { indexEntry, itemBytes, WriteMeter } from "../../local/write-units.ts";
import { type Cloud, type Service, TABLE } from "../harness/cloud.ts";
import { sum } from "../harness/measure.ts";
import { rowsIn, writesIn } from "../harness/table-calls.ts";

const READS = ["GetItem", "BatchGetItem", "Query", "Scan"];
const SQS_CHUNK_BYTES = 64 * 1024;
/** What DynamoDB adds to the size of each item and index entry. */
const OVERHEAD_BYTES = 100;

export type Counts = ReturnType<Meter["read"]>;

export function difference<T extends Record<string, number>>(after: T, before: T): T {
  return Object.fromEntries(
    Object.entries(after).map(([name, value]) => [name, value - (before[name] ?? 0)]),
  ) as T;
}

/** Counts what AWS would bill for the calls that reach a cloud's stand-ins from now on. */
export class Meter {
  private readonly writes = new WriteMeter();
  private readonly counts = {
    calls: 0,
    readUnits: 0,
    rowsRead: 0,
    sqsSends: 0,
    fairSends: 0,
    schedules: 0,
    secretReads: 0,
  };
  private readonly service: Service;

  constructor(private readonly cloud: Cloud) {
    this.service = cloud.service;
    cloud.service = (request) => this.pass(request);
  }

  private pass(request: WireRequest): Promise<WireResponse> {
    const { counts } = this;
    const [service = "", operation = ""] = request.target?.split(".") ?? [];
    counts.calls++;
    if (service.startsWith("DynamoDB"))
      return READS.includes(operation) ? this.passRead(request) : this.passWrite(request, operation);
    if (service === "AmazonSQS") {
      const chunks = Math.ceil(Buffer.byteLength(request.body) / SQS_CHUNK_BYTES);
      counts.sqsSends += chunks;
      if (request.body.includes('"MessageGroupId"')) counts.fairSends += chunks;
    } else if (service === "secretsmanager") counts.secretReads++;
    else counts.schedules++;
    return this.service(request);
  }

  private async passRead(request: WireRequest): Promise<WireResponse> {
    const body = JSON.stringify({ ...JSON.parse(request.body), ReturnConsumedCapacity: "TOTAL" });
    const response = await this.service({ ...request, body });
    const output = JSON.parse(response.body);
    const consumed: { CapacityUnits: number }[] = [output.ConsumedCapacity ?? []].flat();
    this.counts.rowsRead += rowsIn(output);
    // dynalite counts nothing for a query that finds nothing, and DynamoDB counts the least read.
    const least = request.body.includes('"ConsistentRead":true') ? 1 : 0.5;
    this.counts.readUnits += Math.max(sum(consumed.map(({ CapacityUnits }) => CapacityUnits)), least);
    return response;
  }

  private async passWrite(request: WireRequest, operation: string): Promise<WireResponse> {
    const input = JSON.parse(request.body);
    const response = await this.service(request);
    if (operation === "UpdateItem" && response.status === 200) {
      // Only the table knows what an update has made of the item and of its index entries.
      const lookup = { TableName: TABLE, Key: input.Key };
      this.writes.record("PutItem", await this.cloud.callTable<{ Item: Attributes }>("GetItem", lookup));
    } else if (input.Statements) {
      for (const { item, isStored } of writesIn(input, response))
        this.writes.record("PutItem", { Item: item }, isStored);
    } else this.writes.record(operation, input, response.status === 200);
    return response;
  }

  read(): Meter["counts"] & { writeUnits: number; tableBytes: number; indexBytes: number } {
    const items = [...this.writes.items.values()];
    const entries = items
      .flatMap((item) => TABLE_SCHEMA.indexes.map((index) => indexEntry(item, index)))
      .filter((entry) => entry !== undefined);
    const bytesOf = (all: Attributes[]): number => sum(all.map((item) => itemBytes(item) + OVERHEAD_BYTES));
    return {
      ...this.counts,
      writeUnits: this.writes.units,
      tableBytes: bytesOf(items),
      indexBytes: bytesOf(entries),
    };
  }
}
