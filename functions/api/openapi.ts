import { STATUS_CODES } from "node:http";
import * as z from "zod";
import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiSchemaObject,
} from "zod-openapi";
import { VERSION } from "../config/version.ts";
import { ANSWERS, type AnswerName } from "./answers/index.ts";
import type { Principal } from "./auth.ts";
import { CHOSEN_NAMES, namesIn } from "./paths.ts";
import { mayCall } from "./permissions.ts";
import type { Route } from "./route.ts";

const TOKENS: [string, Principal][] = [
  ["the admin token", { kind: "admin" }],
  ["a publish token", { kind: "publish" }],
  ["a tenant token", { kind: "tenant" }],
  ["a portal link", { kind: "portal" }],
  ["a support token", { kind: "support" }],
  ["a console link", { kind: "console" }],
];

function whoMayCall(route: Route): string {
  if (route.access === "public") return "No token is needed.";
  const names = TOKENS.filter(([, principal]) => mayCall(principal, route)).map(([name]) => name);
  return `For ${new Intl.ListFormat("en", { type: "disjunction" }).format(names)}.`;
}

function pathParameter(name: string): z.ZodString {
  return CHOSEN_NAMES.includes(name)
    ? z
        .string()
        .describe("Or -, with the value in the query. One that holds a / or is . or .. must go there.")
    : z.string();
}

function schemaPath(name: string): string {
  return `#/components/schemas/${name}`;
}

function answer(name: AnswerName): { "application/json": { schema: { $ref: string } } } {
  return { "application/json": { schema: { $ref: schemaPath(name) } } };
}

/** As `input`, zod leaves objects open, so a client made from this document accepts fields that come later. */
function answerSchemas(): Record<string, ZodOpenApiSchemaObject> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(ANSWERS)) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { io: "input", uri: schemaPath });
  return Object.fromEntries(
    Object.entries(schemas).map(([id, { $id, $schema, ...schema }]) => [
      id,
      schema as ZodOpenApiSchemaObject,
    ]),
  );
}

function operation(route: Route): ZodOpenApiOperationObject {
  const pathNames = namesIn(route.path);
  const path = z.object(Object.fromEntries(pathNames.map((name) => [name, pathParameter(name)])));
  const movable = pathNames.filter((name) => CHOSEN_NAMES.includes(name));
  const query = z.object({
    ...Object.fromEntries(
      movable.map((name) => [name, z.string().optional().describe("If the path has - in its place.")]),
    ),
    ...(route.access === "tenant" && {
      tenant_key: z.string().optional().describe("Needed unless the token is a tenant's own."),
    }),
    ...(route.query instanceof z.ZodObject && route.query.shape),
  });
  const header = z.object({
    ...(route.idempotent && {
      "Idempotency-Key": z.string().optional().describe("A repeat within 24 hours has no second effect."),
    }),
    ...(route.conditional && {
      "If-Match": z
        .string()
        .optional()
        .describe("An ETag. The answer is 412 if the settings have changed since."),
    }),
    ...(route.deferrable && {
      Prefer: z.literal("respond-async").optional().describe("Answer as soon as it is stored."),
    }),
  });
  const body = route.documentedBody ?? route.body;
  const successes = Object.entries(route.answers).map(([status, name]) => [
    status,
    { description: STATUS_CODES[status], ...(name && { content: answer(name) }) },
  ]);
  return {
    operationId: route.operationId,
    summary: route.summary,
    description: whoMayCall(route),
    security: route.access === "public" ? [] : [{ bearer: [] }],
    requestParams: { path, query, header },
    requestBody: body && {
      required: !body.safeParse({}).success,
      content: { "application/json": { schema: body } },
    },
    responses: {
      ...Object.fromEntries(successes),
      "4XX": { description: "The request was refused", content: answer("Error") },
      "5XX": { description: "A fault of ours; the request may be repeated", content: answer("Error") },
    },
  };
}

export function openApiDocument(routes: Route[]): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route) };
  return createDocument({
    openapi: "3.1.0",
    info: {
      title: "Reknock",
      version: VERSION,
      description: "Publish events, manage the endpoints that receive them, and follow each webhook.",
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: "/" }],
    paths,
    components: { schemas: answerSchemas(), securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  });
}
