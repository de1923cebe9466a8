import { TABLE_SCHEMA } from "../../../functions/store/schema.ts";
import { ServiceError } from "../../../local/stand-ins/service-error.ts";
import { writeOf } from "../../../local/statements.ts";
import { assignments, holds, nameOf, scalarOf } from "./expressions.ts";

const ORDERLY = {
  /** Is given each change to an index entry, and may make it later. */
  propagate: (_entry, change) => change(),
  /** How many of a batch's items, or of a page's, are dealt with. */
  portion: (count) => count,
  onWrite: (_before, _after) => {},
};

function only(item, names) {
  const kept = {};
  for (const name of names) if (item[name]) kept[name] = item[name];
  return kept;
}

/** Items by partition, each under a name that is unique there. */
class Partitions extends Map {
  store(partition, name, item) {
    if (!this.has(partition)) this.set(partition, new Map());
    if (item) this.get(partition).set(name, item);
    else this.get(partition).delete(name);
  }

  *items() {
    for (const partition of this.values()) yield* partition.values();
  }
}

/** The table in memory. Its methods are named as DynamoDB's operations, and take and give what those do. */
export class DynamoDb {
  table = new Partitions();
  indexes = Object.fromEntries(TABLE_SCHEMA.indexes.map(({ name }) => [name, new Partitions()]));

  constructor(habits = {}) {
    this.habits = { ...ORDERLY, ...habits };
  }

  find({ pk, sk }) {
    return this.table.get(pk.S)?.get(sk.S);
  }

  /** An index entry that moves is two changes, so for a while it can be in both places or in neither. */
  write(key, item) {
    const before = this.find(key);
    this.table.store(key.pk.S, key.sk.S, item);
    for (const { name, partitionKey, sortKey, projected } of TABLE_SCHEMA.indexes) {
      const entryOf = (version) =>
        version?.[partitionKey.name] &&
        version[sortKey.name] &&
        `${version[partitionKey.name].S} ${scalarOf(version[sortKey.name])} ${key.pk.S} ${key.sk.S}`;
      const change = (entry, version, content) =>
        this.habits.propagate(entry, () =>
          this.indexes[name].store(version[partitionKey.name].S, entry, content),
        );
      const [old, next] = [entryOf(before), entryOf(item)];
      if (old && old !== next) change(old, before, undefined);
      if (next) change(next, item, only(item, ["pk", "sk", partitionKey.name, sortKey.name, ...projected]));
    }
    this.habits.onWrite(before, item);
  }

  #require(key, input) {
    if (!holds(input.ConditionExpression, this.find(key), input))
      throw new ServiceError("ConditionalCheckFailedException", "The conditional request failed");
  }

  GetItem({ Key }) {
    return { Item: this.find(Key) };
  }

  PutItem(input) {
    this.#require(input.Item, input);
    this.write(input.Item, input.Item);
    return {};
  }

  DeleteItem(input) {
    this.#require(input.Key, input);
    this.write(input.Key, undefined);
    return {};
  }

  UpdateItem(input) {
    this.#require(input.Key, input);
    const item = this.find(input.Key) ?? input.Key;
    const Attributes = assignments(item, input);
    this.write(input.Key, { ...item, ...Attributes });
    return { Attributes };
  }

  BatchExecuteStatement({ Statements }) {
    const done = this.habits.portion(Statements.length);
    const execute = ({ item, removed, read }) => {
      const stored = this.find(item);
      if (!read && stored) return { Error: { Code: "DuplicateItem" } };
      if (read && stored?.rev?.S !== read.S) return { Error: { Code: "ConditionalCheckFailed" } };
      const kept = Object.entries(stored ?? {}).filter(([name]) => !removed.includes(name));
      this.write(item, { ...Object.fromEntries(kept), ...item });
      return {};
    };
    const throttled = { Error: { Code: "ThrottlingError" } };
    return { Responses: Statements.map((one, index) => (index < done ? execute(writeOf(one)) : throttled)) };
  }

  BatchGetItem({ RequestItems }) {
    const [[table, request]] = Object.entries(RequestItems);
    const done = this.habits.portion(request.Keys.length);
    const Keys = request.Keys.slice(done);
    const found = request.Keys.slice(0, done).flatMap((key) => this.find(key) ?? []);
    return {
      Responses: { [table]: found.reverse() },
      UnprocessedKeys: Keys.length > 0 ? { [table]: { ...request, Keys } } : {},
    };
  }

  BatchWriteItem({ RequestItems }) {
    const [[table, requests]] = Object.entries(RequestItems);
    const done = this.habits.portion(requests.length);
    for (const { DeleteRequest } of requests.slice(0, done)) this.write(DeleteRequest.Key, undefined);
    return { UnprocessedItems: done < requests.length ? { [table]: requests.slice(done) } : {} };
  }

  Query(input) {
    const { IndexName, ExclusiveStartKey: start, Limit = Number.POSITIVE_INFINITY } = input;
    const partition = (this.indexes[IndexName] ?? this.table).get(
      input.ExpressionAttributeValues[":partition"].S,
    );
    if (!partition?.size) return { Items: [] };
    const { partitionKey, sortKey } =
      TABLE_SCHEMA.indexes.find(({ name }) => name === IndexName) ?? TABLE_SCHEMA;
    const keyNames = [sortKey.name, partitionKey.name, "pk", "sk"];
    const order = (a, b) => {
      const name = keyNames.find((keyName) => scalarOf(a[keyName]) !== scalarOf(b[keyName]));
      if (!name) return 0;
      return scalarOf(a[name]) < scalarOf(b[name]) === (input.ScanIndexForward ?? true) ? -1 : 1;
    };
    const ahead = [...partition.values()]
      .filter(
        (item) => holds(input.KeyConditionExpression, item, input) && (!start || order(item, start) > 0),
      )
      .sort(order);
    const page = ahead.slice(0, ahead.length && this.habits.portion(Math.min(Limit, ahead.length)));
    const names = input.ProjectionExpression?.split(", ").map((word) => nameOf(word, input));
    const Items = page.filter((item) => holds(input.FilterExpression, item, input));
    return {
      Items: names ? Items.map((item) => only(item, names)) : Items,
      LastEvaluatedKey:
        page.length < ahead.length || page.length === Limit ? only(page.at(-1), keyNames) : undefined,
    };
  }
}
