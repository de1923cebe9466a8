import * as z from "zod";
import { nextCursor, pause, time } from "./fields.ts";

const tenant = z.object({
  tenant_key: z.string(),
  name: z.string().nullable(),
  high_volume: z.boolean(),
  ...pause,
  created_at: time,
});
const token = z.object({ token_id: z.string(), created_at: time });
const link = { url: z.string(), token: z.string(), expires_at: time, read_only: z.boolean() };

export const ACCESS_ANSWERS = {
  Health: z.object({ status: z.literal("ok"), version: z.string(), paused: z.boolean() }),
  Identity: z.object({
    kind: z.enum(["admin", "tenant", "portal", "support", "console"]),
    tenant_key: z.string().nullable(),
    tenant_name: z.string().nullable(),
    read_only: z.boolean(),
    staff: z.boolean().describe("The platform's own staff, who see no secret and change no settings."),
    expires_at: time.nullable(),
  }),
  Tenant: tenant,
  TenantList: z.object({ data: z.array(tenant), pagination: nextCursor }),
  Token: token,
  TokenList: z.object({ data: z.array(token) }),
  NewToken: token.extend({ token: z.string().describe("Shown only once.") }),
  PortalLink: z.object(link),
  ConsoleLink: z.object(link),
};
