import type { WriteRequest } from "@aws-sdk/client-dynamodb";
import pLimit from "p-limit";
import { batcher } from "../async/batcher.ts";
import { MAX_AWS_CALLS_AT_ONCE } from "../aws/clients.ts";
import type { DynamoDb, Input, Operation, Output, Wire } from "../aws/dynamodb.ts";
import { awsErrorName, callAws, Unavailable } from "../aws/fault.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../model/time.ts";
import { type Condition, conditionInput, type Query, queryInput } from "./expressions.ts";
import { type Attributes, decodeItem, encodeItem, type Item, toAttributes } from "./items.ts";
import type { Key } from "./keys.ts";

const FIRST_BACKOFF_MS = 25;
const MAX_BACKOFF_MS = SECOND_MS;

type Client = Pick<DynamoDb, "send">;

/** By client, which outlives an invocation. */
const lastFailedAt = new WeakMap<Client, number>();

function nameOf({ pk, sk }: Key): string {
  return `${pk} ${sk}`;
}

function keyAttributes({ pk, sk }: Key): Attributes {
  return { pk: { S: pk }, sk: { S: sk } };
}

function conditionFailed(error: unknown): undefined {
  if (awsErrorName(error) !== "ConditionalCheckFailedException") throw error;
  return undefined;
}

/**
 * DynamoDB for one invocation. Reads of the table are consistent, and those made at the same moment share
 * a request. A failed condition is a result; any other failure is thrown.
 */
export class Table {
  private readonly limit = pLimit(MAX_AWS_CALLS_AT_ONCE);
  readonly get = batcher((keys: Key[]) => this.getAll(keys), { maxSize: 100 });
  readonly discard = batcher((keys: Key[]) => this.deleteAll(keys), { maxSize: 25 });

  constructor(
    private readonly client: Client,
    private readonly name: string,
    private readonly clock: Clock,
    private readonly deadlineAt = Number.POSITIVE_INFINITY,
  ) {}

  /** Whether this process has had a call fail for good in the last minute, and so has turned a caller away. */
  get failedLately(): boolean {
    const failedAt = lastFailedAt.get(this.client);
    return failedAt !== undefined && this.clock.now() - failedAt < MINUTE_MS;
  }

  private call<Name extends Operation>(operation: Name, input: Input<Name>): Promise<Output<Name>> {
    return this.limit(() => {
      if (this.clock.now() > this.deadlineAt)
        throw new Unavailable(`${operation} was not started: out of time`);
      return callAws(operation, () => this.client.send({ operation, input })).catch((error: unknown) => {
        if (error instanceof Unavailable) lastFailedAt.set(this.client, this.clock.now());
        throw error;
      });
    });
  }

  private async getAll(keys: Key[]): Promise<(Item | undefined)[]> {
    const unique = [...new Map(keys.map((key) => [nameOf(key), keyAttributes(key)])).values()];
    const found = unique.length === 1 ? await this.getOne(unique[0]) : await this.getMany(unique);
    const items = new Map(found.map(decodeItem).map((item) => [nameOf(item), item]));
    return keys.map((key) => items.get(nameOf(key)));
  }

  private async getOne(Key: Attributes | undefined): Promise<Attributes[]> {
    const { Item } = await this.call("GetItem", { TableName: this.name, Key, ConsistentRead: true });
    return Item ? [Item] : [];
  }

  /**
   * DynamoDB does at least one item of a batch or throws, so asking again ends. What it leaves was mostly throttled,
   * and would be again at once. `send` returns what is left.
   */
  private async untilDone<T>(batch: T[], send: (batch: T[]) => Promise<T[] | undefined>): Promise<void> {
    let left = await send(batch);
    for (
      let backoffMs = FIRST_BACKOFF_MS;
      left?.length;
      backoffMs = Math.min(2 * backoffMs, MAX_BACKOFF_MS)
    ) {
      await this.clock.sleep(backoffMs);
      left = await send(left);
    }
  }

  private async getMany(keys: Attributes[]): Promise<Attributes[]> {
    const found: Attributes[] = [];
    await this.untilDone(keys, async (Keys) => {
      const RequestItems = { [this.name]: { Keys, ConsistentRead: true } };
      const { Responses, UnprocessedKeys } = await this.call("BatchGetItem", { RequestItems });
      found.push(...(Responses?.[this.name] ?? []));
      return UnprocessedKeys?.[this.name]?.Keys;
    });
    return found;
  }

  private async deleteAll(keys: Key[]): Promise<undefined[]> {
    const unique = new Map(keys.map((key) => [nameOf(key), { DeleteRequest: { Key: keyAttributes(key) } }]));
    await this.untilDone<Wire<WriteRequest>>([...unique.values()], async (requests) => {
      const { UnprocessedItems } = await this.call("BatchWriteItem", {
        RequestItems: { [this.name]: requests },
      });
      return UnprocessedItems?.[this.name];
    });
    return keys.map(() => undefined);
  }

  async put<T extends Key>(item: T, condition?: Condition): Promise<boolean> {
    const input = { TableName: this.name, Item: encodeItem(item), ...conditionInput(condition) };
    return (await this.call("PutItem", input).catch(conditionFailed)) !== undefined;
  }

  async delete(key: Key, condition: Condition): Promise<boolean> {
    const input = { TableName: this.name, Key: keyAttributes(key), ...conditionInput(condition) };
    return (await this.call("DeleteItem", input).catch(conditionFailed)) !== undefined;
  }

  /** `condition.values` serves both expressions. Returns the changed attributes. */
  async update(key: Key, expression: string, condition: Condition): Promise<Item | undefined> {
    const answer = await this.call("UpdateItem", {
      TableName: this.name,
      Key: keyAttributes(key),
      UpdateExpression: expression,
      ReturnValues: "UPDATED_NEW",
      ...conditionInput(condition, expression),
    }).catch(conditionFailed);
    return answer && decodeItem(answer.Attributes ?? toAttributes(key));
  }

  /** Reads a page at a time, as the caller asks for more. A filtered page can be empty with more to come. */
  async *query(query: Query): AsyncGenerator<Item> {
    if (query.from > query.to) return;
    const input = { TableName: this.name, ...queryInput(query) };
    let Limit = query.pageSize;
    let ExclusiveStartKey: Attributes | undefined;
    do {
      const page = await this.call("Query", { ...input, Limit, ExclusiveStartKey });
      for (const attributes of page.Items ?? []) {
        const item = decodeItem(attributes);
        if (query.index) item.indexKey = attributes[query.index.sortKey.name]?.S;
        yield item;
      }
      ExclusiveStartKey = page.LastEvaluatedKey;
      Limit = Math.min(Limit * 2, 1000);
    } while (ExclusiveStartKey);
  }
}
