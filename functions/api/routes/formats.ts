import type { Route } from "../route.ts";

export const formatRoutes: Route[] = [];
