import type { DispatchContext } from "../dispatch/context.ts";
import type { AdminTokens } from "../secrets/admin-tokens.ts";

/** What a route may use. */
export interface ApiContext extends DispatchContext {
  adminTokens: AdminTokens;
}
