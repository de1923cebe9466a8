import { type Route, route } from "../route.ts";

/** Imported on first use, so that a publish's cold start does not read it. */
const pages = (): Promise<typeof import("../portal/page.ts")> => import("../portal/page.ts");

export const portalRoutes: Route[] = [
  route({
    method: "GET",
    path: "/portal",
    operationId: "getPortal",
    summary: "The customer portal, as an HTML page",
    access: "public",
    answers: { 200: null },
    handle: async (call, { gateway }) => (await pages()).servePage("portal", call.config.portal, gateway),
  }),
  route({
    method: "GET",
    path: "/console",
    operationId: "getConsole",
    summary: "The platform's console, as an HTML page",
    access: "public",
    answers: { 200: null },
    // It acts on every tenant, so not even a site that may frame the portal may frame it.
    handle: async (call, { gateway }) =>
      (await pages()).servePage("console", { ...call.config.portal, embedOrigins: [] }, gateway),
  }),
  route({
    method: "GET",
    path: "/portal/scripts/{file}",
    operationId: "getPortalScript",
    summary: "A script that a page names",
    access: "public",
    answers: { 200: null },
    handle: async (_call, { gateway, param }) => (await pages()).serveScript(param("file"), gateway),
  }),
];
