import type { DestinationContext } from "../destinations/context.ts";
import type { EndpointContext } from "../endpoints/context.ts";

/** What it takes to make attempts. */
export interface DispatchContext extends EndpointContext, DestinationContext {
  timeLeftMs(): number;
  /** How many more attempts it may start at once, apart from those that runners make. */
  socketsLeft: number;
}
