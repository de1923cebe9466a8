import { createHmac } from "node:crypto";
import type { SigningSecret } from "../credentials.ts";
import { isArn } from "../destination.ts";
import type { Message } from "../event.ts";
import { signingOf } from "../signature.ts";
import { formatTime, SECOND_MS } from "../time.ts";
import type { FormatVersion } from "./format.ts";
import type { Placeholder } from "./template.ts";
import { EventValues } from "./values.ts";

/** One request, as far as a format's headers and signature can speak of it. */
export interface Sending {
  message: Message;
  tenantKey: string;
  subscriptionKey: string;
  webhookKey: string;
  attemptNumber: number;
  /** A URL, an ARN, or nothing. */
  address: string;
  now: number;
  body: Buffer;
  /** Newest first. The key is each one's text. */
  secrets: SigningSecret[];
  /** The values of the Standard Webhooks headers. */
  webhookId: string;
  webhookSignature: string;
}

function withoutLogin(address: string): string {
  if (address === "" || isArn(address)) return address;
  const { origin, pathname, search } = new URL(address);
  return origin + pathname + search;
}

/** What headers and `signs` can name, besides the event's values. */
export const ATTEMPT_VALUES: Record<string, (sending: Sending) => string> = {
  timestamp: ({ now }) => String(Math.floor(now / SECOND_MS)),
  timestamp_ms: ({ now }) => String(now),
  datetime: ({ now }) => `${formatTime(now)}Z`,
  url: ({ address }) => withoutLogin(address),
  subscription_key: ({ subscriptionKey }) => subscriptionKey,
  webhook_key: ({ webhookKey }) => webhookKey,
  attempt: ({ attemptNumber }) => String(attemptNumber),
  webhook_id: ({ webhookId }) => webhookId,
  webhook_signature: ({ webhookSignature }) => webhookSignature,
};

/** Servers refuse a request whose headers are too long, and would do so at every attempt. */
const MAX_DATA_IN_HEADER = 512;

function percentEncode(text: string): string {
  return Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&");
}

function fitForHeader(text: string): string {
  const encoded = text.slice(0, MAX_DATA_IN_HEADER).replace(/[^\x20-\x7e]+/g, percentEncode);
  if (encoded.length <= MAX_DATA_IN_HEADER) return encoded;
  // Neither an escape nor the bytes of one character are cut in two.
  let end = MAX_DATA_IN_HEADER;
  while (
    end > 0 &&
    (encoded.slice(end - 2, end).includes("%") || /^%[89AB]/.test(encoded.slice(end, end + 2)))
  )
    end--;
  return encoded.slice(0, end);
}

function signatureOf(format: FormatVersion, sending: Sending, textOf: (one: Placeholder) => string): string {
  if (!format.signature) return "";
  const { algorithm, encoding, join } = format.signature;
  const signed = format.signedParts.map((part) =>
    typeof part === "string" ? part : part.name === "body" ? sending.body : textOf(part),
  );
  const shared = sending.secrets.filter((secret) => signingOf(secret) === "hmac");
  // With room for one signature, it is that of the secret which the receiver was promised first.
  return (join === undefined ? shared.slice(-1) : shared)
    .map(({ secret }) => {
      const mac = createHmac(algorithm.slice("hmac-".length), secret);
      for (const piece of signed) mac.update(piece);
      return mac.digest(encoding);
    })
    .join(join);
}

/** A format's own headers. No event can make them fail, or add a line to the request. */
export function headersOf(format: FormatVersion, sending: Sending): [name: string, value: string][] {
  const event = new EventValues(sending.message, sending.tenantKey, format.headersWant);
  const textOf = (part: Placeholder): string => ATTEMPT_VALUES[part.name]?.(sending) ?? event.text(part);
  const signature = signatureOf(format, sending, textOf);
  const fill = (part: Placeholder): string =>
    part.name === "signature" ? signature : part.path ? fitForHeader(textOf(part)) : textOf(part);
  return format.headerParts.map(([name, parts]) => [
    name,
    parts.map((part) => (typeof part === "string" ? part : fill(part))).join(""),
  ]);
}
