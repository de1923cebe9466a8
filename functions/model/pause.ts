import type { Subscription } from "./subscription.ts";

/** The platform's latest word on a tenant's deliveries. Each subscription has a copy, which is what holds its webhooks. */
export interface Pause {
  /** Rises with each change, so that a late copy cannot undo a newer one. */
  version: number;
  /** In the past once the pause has been ended. */
  until: number;
}

export function nextPause(pause: Pause | undefined, until: number): Pause {
  return { version: (pause?.version ?? 0) + 1, until };
}

type Copy = Pick<Subscription, "pauseVersion" | "pausedUntil">;

/** Takes in the tenant's pause, and ends one whose time has come. Returns its argument itself if nothing changes. */
export function withTenantPause<T extends object>(
  subscription: T & Copy,
  pause: Pause | undefined,
  now: number,
): T {
  const { pauseVersion = 0, pausedUntil } = subscription;
  const { version, until = 0 } =
    pause && pause.version > pauseVersion ? pause : { version: pauseVersion, until: pausedUntil };
  const inForce = until > now ? until : undefined;
  const same = version === pauseVersion && inForce === pausedUntil;
  return same ? subscription : { ...subscription, pauseVersion: version, pausedUntil: inForce };
}
