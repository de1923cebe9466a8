import type { RequestListener, Server } from "node:http";
import { createRequire } from "node:module";
import type { Attributes } from "../functions/store/items.ts";
import { answerBatch, isBatch } from "./dynalite-batches.ts";
import { type Listening, listen } from "./listen.ts";
import { Shard } from "./stand-ins/stream.ts";

interface Store {
  options: { shard?: Shard };
  db: { batch(operations: object[], done: (error?: Error) => void): void };
}

interface StoredTable {
  TableName: string;
  GlobalSecondaryIndexes?: object[];
}

interface IndexAction {
  index: string;
  key: string;
  item?: object;
}

interface Internals {
  create(options: object): Store;
  createKey(item: object, table: StoredTable): string;
  getIndexActions(
    indexes: object[],
    old: object | undefined,
    item: object | undefined,
    table: StoredTable,
  ): Record<"puts" | "deletes", IndexAction[]>;
  updateIndexes(
    store: Store,
    table: StoredTable,
    old: Attributes | undefined,
    item: Attributes | undefined,
    done: (error?: Error) => void,
  ): void;
}

const load = createRequire(import.meta.url);
const dynalite: (options: object) => Server = load("dynalite");
const internals: Internals = load("dynalite/db");

// dynalite writes an item's index entries and the item one after another. A `kill -9` in between would take
// an open webhook out of the due index for good, so they go in one batch. This is why its version is pinned.
internals.updateIndexes = (store, table, old, item, done) => {
  const { puts, deletes } = internals.getIndexActions(table.GlobalSecondaryIndexes ?? [], old, item, table);
  const keyOf = ({ index, key }: IndexAction): string => `index-global~${table.TableName}~${index}~${key}`;
  const { shard } = store.options;
  const record = item && shard?.recordOf(old, item);
  const operations = [
    ...deletes.map((action) => ({ type: "del", key: keyOf(action) })),
    ...puts.map((action) => ({ type: "put", key: keyOf(action), value: action.item })),
    ...[item, record].flatMap((value) =>
      value
        ? { type: "put", key: `item-${table.TableName}~${internals.createKey(value, table)}`, value }
        : [],
    ),
  ];
  if (!record) return store.db.batch(operations, done);
  shard?.inOrder((next) =>
    store.db.batch(operations, (error) => {
      next();
      done(error);
    }),
  );
};

// dynalite does not hand out a server's store, which batches need.
const { create } = internals;
const stores = new WeakMap<object, Store>();
internals.create = (options) => stores.set(options, create(options)).get(options) as Store;

/** In memory unless given a folder. The archive needs its `stream`. */
export function startDynalite(path?: string, { stream = false } = {}): Promise<Listening> {
  const options = { path, createTableMs: 0, shard: stream ? new Shard() : undefined };
  const server = dynalite(options);
  const [answer] = server.listeners("request") as [RequestListener];
  server.off("request", answer).on("request", (request, response) => {
    if (!isBatch(request)) return answer(request, response);
    answerBatch(stores.get(options) as Store, request, response).catch(() => response.destroy());
  });
  return listen(server);
}
