import type { components, operations } from "./generated/schema.ts";

export type Schemas = components["schemas"];
export type OperationId = keyof operations;

type JsonOf<Message> = Message extends { content: { "application/json": infer Json } } ? Json : undefined;
type OrNothing<Fields> = [NonNullable<Fields>] extends [never] ? unknown : NonNullable<Fields>;

/** An operation's path parameters, query parameters and body fields, as one object. */
export type Input<Id extends OperationId> = OrNothing<operations[Id]["parameters"]["path"]> &
  OrNothing<operations[Id]["parameters"]["query"]> &
  OrNothing<JsonOf<operations[Id]["requestBody"]>>;

export type Output<Id extends OperationId> = JsonOf<
  operations[Id]["responses"][Exclude<keyof operations[Id]["responses"], "4XX" | "5XX">]
>;

export interface ClientOptions {
  /** The deployment's base URL. */
  url: string;
  token: string;
  /** How often a request that is safe to repeat is repeated. Default 4. */
  retries?: number;
  /** For each try. Default 35,000, which outlasts API Gateway's own limit. */
  timeoutMs?: number;
  /** Gives every `event_data` in an answer as a `RawJson`, with the publisher's own digits. */
  rawData?: boolean;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** For publishing: be answered as soon as the event is stored, before its first attempts. */
  async?: boolean;
  /** For routes that take one. By default each call makes its own, which covers its own retries. */
  idempotencyKey?: string;
  /** For changing or deleting a subscription: the `version` that was read. A stale one is refused with a 412. */
  ifMatch?: string;
}

export type Method<Id extends OperationId> = (
  ...parameters: object extends Input<Id>
    ? [input?: Input<Id>, options?: CallOptions]
    : [input: Input<Id>, options?: CallOptions]
) => Promise<Output<Id>>;
