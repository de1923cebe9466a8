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
import type { Access, Route } from "./route.ts";

const WHO: Record<Access, string> = {
  public: "No token is needed.",
  admin: "For the admin token.",
  publish: "For a publish token or the admin token.",
  tenant: "For a tenant token, a portal token or the admin token.",
};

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
  const pathNames = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, z.string()]);
  const query = z.object({
    ...(route.access === "tenant" && {
      tenant_key: z.string().optional().describe("Needed with the admin token."),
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
    description: WHO[route.access],
    security: route.access === "public" ? [] : [{ bearer: [] }],
    requestParams: { path: z.object(Object.fromEntries(pathNames)), query, header },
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
