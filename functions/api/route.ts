import type * as z from "zod";
import type { Tenant } from "../model/tenant.ts";
import type { AnswerName } from "./answers/index.ts";
import type { Principal } from "./auth.ts";
import type { ApiContext } from "./context.ts";
import type { GatewayRequest, Reply } from "./gateway.ts";

/** Whom a route is for. `tenant` is a tenant or portal token, for its own tenant. `permissions.ts` has the rules. */
export type Access = "public" | "admin" | "publish" | "tenant";

export interface RouteRequest<Query, Body> {
  gateway: GatewayRequest;
  /** Absent on a public route. */
  principal?: Principal;
  query: Query;
  body: Body;
  /** A `{name}` of the route's path. */
  param(name: string): string;
  /** The token's own tenant, or the one that was named in the path or the query. */
  tenant(): Promise<Tenant>;
  /** False when the token is for every tenant, and none was named. */
  hasTenant: boolean;
  /** The caller may see no secret, nor the parts of a URL that could be one. */
  readOnly: boolean;
}

/** One entry serves routing, access, validation, the OpenAPI document and the client. */
export interface Route<Query = unknown, Body = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  operationId: string;
  summary: string;
  access: Access;
  /** A change that a console link may make, unless it is read-only. */
  desk?: true;
  /** Makes a link to this page. */
  opens?: "portal" | "console";
  /** Refused to read-only links and to the platform's staff. */
  revealsSecret?: true;
  /** Takes an `Idempotency-Key` header. */
  idempotent?: true;
  /** Takes an `If-Match` header. */
  conditional?: true;
  /** Takes `Prefer: respond-async`. */
  deferrable?: true;
  /** Without `tenant_key`, which every `tenant` route takes. */
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Stands in for `body`, and runs while the token is being checked. `documentedBody` describes its input. */
  read?(call: ApiContext, text: string): Body | Promise<Body>;
  documentedBody?: z.ZodType;
  /** Successes by status, each with the schema of its body if it has one. */
  answers: Record<number, AnswerName | null>;
  handle(call: ApiContext, request: RouteRequest<Query, Body>): Promise<Reply> | Reply;
}

export function route<Query, Body>(definition: Route<Query, Body>): Route {
  return definition;
}
