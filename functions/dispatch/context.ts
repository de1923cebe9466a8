import type { Sender } from "../destinations/http/sender.ts";
import type { EndpointContext } from "../endpoints/context.ts";
import type { Lane } from "../model/webhook.ts";

/** What it takes to make attempts. */
export interface DispatchContext extends EndpointContext {
  sender: Pick<Sender, "send">;
  timeLeftMs(): number;
  /** The queue that this invocation is serving. */
  lane?: Lane;
  socketsLeft: number;
}
