import { park } from "../../functions/model/webhook.ts";
import type { Reknock } from "../contenders/reknock.ts";
import { seed } from "../history/seed.ts";

export type SetStatus = (status: "ACTIVE" | "DISABLED") => Promise<unknown>;

export function statusSetter(reknock: Reknock, tenantKey: string, key: string): SetStatus {
  return (status) =>
    reknock.admin("PATCH", `/v1/webhook-subscriptions/${key}?tenant_key=${tenantKey}`, { status });
}

/** A disabled subscription with so many webhooks queued. No runner knows of them until ACTIVE wakes it. */
export async function seedBacklog(
  reknock: Reknock,
  tenantKey: string,
  url: string,
  webhooks: number,
): Promise<SetStatus> {
  const key = await reknock.subscribe(tenantKey, url);
  const setStatus = statusSetter(reknock, tenantKey, key);
  await setStatus("DISABLED");
  await seed(reknock, {
    tenantKey,
    subscriptionKeys: [key],
    webhooks,
    webhooksADay: webhooks,
    distinctEvents: 1000,
    fate: (webhook, { at }) => park(webhook, at),
  });
  return setStatus;
}
