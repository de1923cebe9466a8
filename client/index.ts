export { ReknockClient } from "./client.ts";
export { ReknockError } from "./error.ts";
export type { Message, MessagesOptions } from "./messages.ts";
export { RawJson, stringify } from "./raw-json.ts";
export type { CallOptions, ClientOptions, Input, OperationId, Output, Schemas } from "./types.ts";
