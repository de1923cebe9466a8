import { eventDatetime, type Message } from "../event.ts";
import { SECOND_MS } from "../time.ts";
import { QUOTE, type Slice, sliceJson, type Wanted } from "./slices.ts";
import type { Placeholder } from "./template.ts";

/** What every template can name, besides the data. None of it changes from one attempt to the next. */
export const EVENT_VALUES: Record<string, (message: Message, tenantKey: string) => string> = {
  event_id: ({ id }) => id,
  event_type: ({ type }) => type,
  event_datetime: eventDatetime,
  event_datetime_ms: ({ occurredAt }) => new Date(occurredAt).toISOString(),
  event_timestamp: ({ occurredAt }) => String(Math.floor(occurredAt / SECOND_MS)),
  event_timestamp_ms: ({ occurredAt }) => String(occurredAt),
  tenant_key: (_, tenantKey) => tenantKey,
  tenant_key_urlencoded: (_, tenantKey) => encodeURIComponent(tenantKey),
};

const NULL = Buffer.from("null");

/** An event's values. `wanted` must cover every path that will be asked for. */
export class EventValues {
  private readonly data: Slice;

  constructor(
    private readonly message: Message,
    private readonly tenantKey: string,
    wanted: Wanted,
  ) {
    this.data = sliceJson(message.data, wanted);
  }

  json(path: string[]): Buffer {
    let slice: Slice | undefined = this.data;
    for (const name of path) slice = slice?.members?.get(name);
    return slice?.json ?? NULL;
  }

  /** The JSON of a member that is a string. The data as a whole always counts as JSON text. */
  string({ path }: Placeholder): Buffer | undefined {
    const json = path?.length ? this.json(path) : undefined;
    return json?.[0] === QUOTE ? json : undefined;
  }

  /** A string's content, or the JSON of anything else. */
  text(placeholder: Placeholder): string {
    const { name, path } = placeholder;
    if (!path) return EVENT_VALUES[name]?.(this.message, this.tenantKey) ?? "";
    const string = this.string(placeholder);
    return string ? JSON.parse(string.toString()) : this.json(path).toString();
  }
}
