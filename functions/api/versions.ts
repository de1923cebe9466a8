import type { Subscription } from "../model/subscription.ts";
import { ApiError } from "../requests/errors.ts";
import { type GatewayRequest, json, type Reply } from "./gateway.ts";

/** An answer whose `version` is also its ETag. */
export function versioned<View extends { version: string }>(status: number, view: View): Reply {
  return { ...json(status, view), headers: { etag: `"${view.version}"` } };
}

/** A tag counts with or without its quotes, and also if a proxy has made it weak. */
export function requireVersion({ headers }: GatewayRequest, { version }: Subscription): void {
  const tags = headers["if-match"]?.split(",").map((tag) => tag.trim().replace(/^W\/|"/g, ""));
  if (tags && !tags.includes("*") && !tags.includes(version)) throw new ApiError("staleVersion");
}
