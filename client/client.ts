import { ReknockError } from "./error.ts";
import { OPERATIONS } from "./generated/operations.ts";
import { Consumer, type Message, type MessagesOptions } from "./messages.ts";
import { prepare } from "./request.ts";
import { Transport } from "./transport.ts";
import type { CallOptions, ClientOptions, Input, Method, OperationId, Schemas } from "./types.ts";

type Event = Schemas["PublishRequest"];
type Methods = { [Id in keyof typeof OPERATIONS]: Method<Id> };
type Listing<Id extends OperationId> = Omit<Input<Id>, "page">;

interface Page<Row> {
  data: Row[];
  pagination?: { next_cursor: string | null };
}

function identified(event: Event): Event & { event_id: string } {
  const id = event.event_id ?? crypto.randomUUID();
  // Two events whose ids were rounded to one number would be taken for one.
  if (typeof id === "number" && !Number.isSafeInteger(id))
    throw new TypeError(`event_id is ${id}, which is not an exact integer. Give it as a string.`);
  return { ...event, event_id: typeof id === "number" || typeof id === "bigint" ? String(id) : id };
}

async function call(
  transport: Transport,
  id: OperationId,
  input: object,
  options: CallOptions,
): Promise<unknown> {
  const send = async (fields: object, events: { event_id: string }[] = []): Promise<unknown> =>
    transport.send(prepare(id, fields, options), options.signal).catch((error: unknown) => {
      if (error instanceof ReknockError) error.eventIds = events.map(({ event_id }) => event_id);
      throw error;
    });
  if (id === "publish") {
    const event = identified(input as Event);
    return send(event, [event]);
  }
  if (id === "publishBatch") {
    const events = (input as Input<"publishBatch">).events.map(identified);
    return send({ ...input, events }, events);
  }
  return send(input);
}

async function* rowsOf<Row>(pageAt: (cursor?: string) => Promise<Page<Row>>): AsyncGenerator<Row> {
  let cursor: string | undefined;
  do {
    const { data, pagination } = await pageAt(cursor);
    yield* data;
    cursor = pagination?.next_cursor ?? undefined;
  } while (cursor);
}

const WithOperations = class {} as new () => Methods;

/** Has a method for each operation of the OpenAPI document, named by its `operationId`. */
export class ReknockClient extends WithOperations {
  constructor(options: ClientOptions) {
    super();
    const transport = new Transport(options);
    for (const id of Object.keys(OPERATIONS) as OperationId[]) {
      Object.defineProperty(this, id, {
        value: (input = {}, callOptions = {}) => call(transport, id, input, callOptions),
        writable: true,
        configurable: true,
      });
    }
  }

  /** Every matching webhook, newest first. Pages are fetched as they are needed. */
  webhooks(query: Listing<"listWebhooks"> = {}, options?: CallOptions): AsyncGenerator<Schemas["Webhook"]> {
    const { page_size = 100 } = query;
    const uncounted = { ...query, include_totals: false };
    return rowsOf((cursor = query.cursor) =>
      this.listWebhooks({ ...uncounted, cursor, page_size }, options).catch((error: unknown) => {
        // A first page of very large events is refused, whereas one under a cursor is cut to fit.
        const tooLarge = error instanceof ReknockError && error.body?.errors?.[0]?.field === "page_size";
        if (!tooLarge || cursor) throw error;
        return this.listWebhooks({ ...uncounted, page_size: 1 }, options);
      }),
    );
  }

  /** The events that have a reference or an id, or that matched no subscription, newest first. */
  events(
    query: Listing<"findEvents">,
    options?: CallOptions,
  ): AsyncGenerator<Schemas["EventList"]["data"][number]> {
    return rowsOf((cursor = query.cursor) => this.findEvents({ ...query, cursor }, options));
  }

  /** A tenant's subscriptions or, with `status` or `failing` and no `tenant_key`, every tenant's. */
  subscriptions(
    query: Listing<"listSubscriptions"> = {},
    options?: CallOptions,
  ): AsyncGenerator<Schemas["Subscription"]> {
    return rowsOf((cursor = query.cursor) => this.listSubscriptions({ ...query, cursor }, options));
  }

  /** A poll subscription's webhooks, without end. Each is acknowledged when the loop's body has finished with it. */
  messages(input: Input<"poll">, options: MessagesOptions = {}): AsyncGenerator<Message, void> {
    return new Consumer(this, input, options).messages();
  }

  tenants(query: Listing<"listTenants"> = {}, options?: CallOptions): AsyncGenerator<Schemas["Tenant"]> {
    return rowsOf((cursor = query.cursor) => this.listTenants({ ...query, cursor }, options));
  }
}
