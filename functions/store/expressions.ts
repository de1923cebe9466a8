import type { Input } from "../aws/dynamodb.ts";
import { type Attributes, toAttributes } from "./items.ts";
import { type IndexSchema, TABLE_SCHEMA } from "./schema.ts";

/** `#name` stands for the attribute `name`. Values only ever travel as `:placeholders`. */
export interface Condition {
  expression: string;
  values?: Record<string, unknown>;
  /** Its usual case, if a batch can test that: the item has the revision `read`, or with none is new. */
  usually?: { read: string | undefined };
}

interface ExpressionInput {
  ExpressionAttributeNames?: Record<string, string>;
  ExpressionAttributeValues?: Attributes;
}

function placeholders(text: string, values: Record<string, unknown> | undefined): ExpressionInput {
  const names = text.match(/#\w+/g);
  return {
    ExpressionAttributeNames: names
      ? Object.fromEntries(names.map((name) => [name, name.slice(1)]))
      : undefined,
    ExpressionAttributeValues: values && toAttributes(values),
  };
}

export function conditionInput(
  condition: Condition | undefined,
  alongside = "",
): ExpressionInput & { ConditionExpression?: string } {
  if (!condition) return {};
  const { expression, values } = condition;
  return { ConditionExpression: expression, ...placeholders(`${expression} ${alongside}`, values) };
}

export interface Query {
  index?: IndexSchema;
  partition: string;
  /** Both ends are included. */
  from: string | number;
  to: string | number;
  newestFirst?: boolean;
  /** Of the first page. Later ones grow. */
  pageSize: number;
  /** Attributes that must have these values. An undefined one is not looked at. */
  where?: Record<string, string | boolean | undefined>;
  /** The attributes to return, if not all. */
  only?: string[];
}

/** The ends of a query that takes a whole partition. */
export const EVERYTHING = { from: "!", to: "~" };

export function queryInput(query: Query): Omit<Input<"Query">, "TableName"> {
  const { partitionKey, sortKey } = query.index ?? TABLE_SCHEMA;
  const wanted = Object.entries(query.where ?? {}).filter(([, value]) => value !== undefined);
  const keyCondition = `#${partitionKey.name} = :partition AND #${sortKey.name} BETWEEN :from AND :to`;
  const filter = wanted.map(([name]) => `#${name} = :${name}`).join(" AND ");
  const projection = query.only?.map((name) => `#${name}`).join(", ");
  return {
    IndexName: query.index?.name,
    ConsistentRead: query.index === undefined,
    ScanIndexForward: !query.newestFirst,
    KeyConditionExpression: keyCondition,
    FilterExpression: filter || undefined,
    ProjectionExpression: projection,
    ...placeholders(`${keyCondition} ${filter} ${projection}`, {
      ":partition": query.partition,
      ":from": query.from,
      ":to": query.to,
      ...Object.fromEntries(wanted.map(([name, value]) => [`:${name}`, value])),
    }),
  };
}
