import { json } from "../gateway.ts";
import { type Route, route } from "../route.ts";
import { certificateRoutes } from "./certificates.ts";
import { eventTypeRoutes } from "./event-types.ts";
import { eventRoutes } from "./events.ts";
import { formatRoutes } from "./formats.ts";
import { historyRoutes } from "./history.ts";
import { jobRoutes } from "./jobs.ts";
import { linkRoutes } from "./links.ts";
import { metaRoutes } from "./meta.ts";
import { portalRoutes } from "./portal.ts";
import { publishRoutes } from "./publish.ts";
import { replayRoutes } from "./replays.ts";
import { secretRoutes } from "./secrets.ts";
import { stoppingRoutes } from "./stopping.ts";
import { subscriptionRoutes } from "./subscriptions.ts";
import { tenantRoutes } from "./tenants.ts";
import { tokenRoutes } from "./tokens.ts";
import { webhookRoutes } from "./webhooks.ts";

export const ROUTES: Route[] = [
  ...publishRoutes,
  ...eventRoutes,
  ...historyRoutes,
  ...webhookRoutes,
  ...replayRoutes,
  ...stoppingRoutes,
  ...jobRoutes,
  ...subscriptionRoutes,
  ...secretRoutes,
  ...formatRoutes,
  ...eventTypeRoutes,
  ...certificateRoutes,
  ...tenantRoutes,
  ...tokenRoutes,
  ...linkRoutes,
  ...metaRoutes,
  ...portalRoutes,
  route({
    method: "GET",
    path: "/openapi.json",
    operationId: "getOpenApi",
    summary: "This document",
    access: "public",
    answers: { 200: null },
    handle: async () => json(200, (await import("../openapi.ts")).openApiDocument(ROUTES)),
  }),
];
