import type { WriteRequest } from "@aws-sdk/client-dynamodb";
import pLimit from "p-limit";
import { batcher } from "../async/batcher.ts";
import { MAX_AWS_CALLS_AT_ONCE } from "../aws/clients.ts";
import type { DynamoDb, Input, Operation, Output, Wire } from "../aws/dynamodb.ts";
import { awsErrorName, callAws, Refused, Unavailable } from "../aws/fault.ts";
import { getOrMake } from "../model/get-or-make.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../model/time.ts";
import { type Condition, conditionInput, type Query, queryInput } from "./expressions.ts";
import { type Attributes, decodeItem, encodeItem, type Item, toAttributes } from "./items.ts";
import type { Key } from "./keys.ts";
import { type Statement, Statements } from "./statements.ts";

const FIRST_BACKOFF_MS = 25;
const MAX_BACKOFF_MS = SECOND_MS;

type Client = Pick<DynamoDb, "send">;

interface Put {
  name: string;
  item: Attributes;
  read: string | undefined;
}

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
 * DynamoDB for one invocation. Reads of the table are consistent. Those made at the same moment share a request,
 * and so do puts. A failed condition is a result; any other failure is thrown.
 */
export class Table {
  private readonly limit = pLimit(MAX_AWS_CALLS_AT_ONCE);
  private readonly getWithOthers = batcher((keys: Key[]) => this.getAll(keys), { maxSize: 100 });
  /** Reads that have yet to be sent, by key. */
  private readonly waiting = new Map<string, Promise<Item | undefined>>();
  readonly discard = batcher((keys: Key[]) => this.deleteAll(keys), { maxSize: 25 });
  private readonly putWithOthers = batcher((puts: Put[]) => this.putAll(puts), { maxSize: 25 });
  private readonly statements: Statements;

  constructor(
    private readonly client: Client,
    private readonly name: string,
    private readonly clock: Clock,
    private readonly deadlineAt = Number.POSITIVE_INFINITY,
    private readonly onThrottled?: () => void,
  ) {
    this.statements = new Statements(name);
  }

  /** Whether this process has had a call fail for good in the last minute, and so has turned a caller away. */
  get failedLately(): boolean {
    const failedAt = lastFailedAt.get(this.client);
    return failedAt !== undefined && this.clock.now() - failedAt < MINUTE_MS;
  }

  private call<Name extends Operation>(operation: Name, input: Input<Name>): Promise<Output<Name>> {
    return this.limit(() => {
      if (this.clock.now() > this.deadlineAt)
        throw new Unavailable(`${operation} was not started: out of time`);
      return callAws(operation, () =>
        this.client.send({ operation, input, onThrottled: this.onThrottled }),
      ).catch((error: unknown) => {
        if (error instanceof Unavailable) lastFailedAt.set(this.client, this.clock.now());
        throw error;
      });
    });
  }

  /** Those who ask for an item at the same moment are given the same object. */
  get(key: Key): Promise<Item | undefined> {
    return getOrMake(this.waiting, nameOf(key), () => this.getWithOthers(key));
  }

  private async getAll(keys: Key[]): Promise<(Item | undefined)[]> {
    this.waiting.clear();
    const wanted = keys.map(keyAttributes);
    const found = wanted.length === 1 ? await this.getOne(wanted[0]) : await this.getMany(wanted);
    for (const item of found) this.statements.note(item);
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

  /** Says which have been stored. A batch may name an item only once, and a batch of one would save nothing. */
  private async putAll(puts: Put[]): Promise<boolean[]> {
    const batch = new Map<string, { put: Put; statement: Statement }>();
    for (const put of puts.length > 1 ? puts : []) {
      const statement = !batch.has(put.name) && this.statements.put(put.item, put.read);
      if (statement) batch.set(put.name, { put, statement });
    }
    if (batch.size < 2) return puts.map(() => false);
    const sent = [...batch.values()];
    const input = { Statements: sent.map(({ statement }) => statement) };
    const { Responses = [] } = await this.call("BatchExecuteStatement", input).catch((error: unknown) => {
      // A policy of the account may forbid PartiQL.
      if (error instanceof Refused) return { Responses: [] };
      throw error;
    });
    const stored = new Set(Responses.map((response, index) => !response.Error && sent[index]?.put));
    return puts.map((put) => stored.has(put));
  }

  /** Whatever a batch has not stored, for any reason, is put by itself, and there its whole condition decides. */
  async put<T extends Key>(item: T, condition?: Condition): Promise<boolean> {
    const Item = encodeItem(item);
    const usual = condition?.usually && { name: nameOf(item), item: Item, read: condition.usually.read };
    this.statements.note(Item);
    if (usual && (await this.putWithOthers(usual))) return true;
    const input = { TableName: this.name, Item, ...conditionInput(condition) };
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
