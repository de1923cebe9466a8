import type { Config } from "../config/config.ts";
import type { Outcome } from "../model/outcome.ts";
import type { Clock } from "../model/time.ts";
import type { Telemetry } from "../telemetry/telemetry.ts";
import type { TenantRoles } from "./aws/tenant-roles.ts";
import type { Sender } from "./http/sender.ts";
import type { WebhookRequest } from "./signed-message.ts";

/** What it takes to send to any type of destination. */
export interface DestinationContext {
  config: Config;
  clock: Clock;
  sender: Pick<Sender, "send">;
  tenantRoles(): Promise<TenantRoles>;
  telemetry: Telemetry;
}

/** Signs a message as of now and sends it. Whatever the other side does, the result is an outcome, within the timeout. */
export type Destination = (call: DestinationContext, request: WebhookRequest) => Promise<Outcome>;
