import type { Message } from "../event.ts";
import { getOrMake } from "../get-or-make.ts";
import { ESCAPES } from "./escaping.ts";
import type { FormatVersion } from "./format.ts";
import { EventValues } from "./values.ts";

function render({ bodyParts }: FormatVersion, values: EventValues): Buffer {
  return Buffer.concat(
    bodyParts.map((part) => {
      if (Buffer.isBuffer(part)) return part;
      if (part.path && part.place === "json") return values.json(part.path);
      // A string that goes into a string keeps the publisher's own escapes.
      const string = part.place === "json_string" && values.string(part);
      return string ? string.subarray(1, -1) : Buffer.from(ESCAPES[part.place](values.text(part)));
    }),
  );
}

const bodies = new WeakMap<Message, Map<string, Buffer>>();

/** The delivered bytes. One copy serves all of a fan-out's endpoints that share a format. */
export function bodyOf(format: FormatVersion, message: Message, tenantKey: string): Buffer {
  const known = getOrMake(bodies, message, () => new Map());
  return getOrMake(known, format.version, () =>
    render(format, new EventValues(message, tenantKey, format.bodyWants)),
  );
}
