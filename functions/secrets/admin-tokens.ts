import { hash, timingSafeEqual } from "node:crypto";
import { together } from "../async/together.ts";
import { awsErrorName } from "../aws/fault.ts";
import type { SecretsManager } from "../aws/secrets-manager.ts";
import { type Clock, DAY_MS, MINUTE_MS, SECOND_MS } from "../model/time.ts";
import { cached, readSecret } from "./cached-secret.ts";

const OVERLAP_MS = DAY_MS;

/** The secret's current value, and its previous one for a day after a rotation. */
export class AdminTokens {
  private readonly digests: (maxAgeMs: number) => Promise<Buffer[]>;

  constructor(client: SecretsManager, secretId: string, clock: Clock) {
    this.digests = cached(clock, async () => {
      const [current, previous] = await together([
        readSecret(client, secretId),
        readSecret(client, secretId, "AWSPREVIOUS").catch((error: unknown) => {
          if (awsErrorName(error) !== "ResourceNotFoundException") throw error;
        }),
      ]);
      const overlapping = previous && clock.now() - current.createdAt < OVERLAP_MS;
      return (overlapping ? [current, previous] : [current]).map(({ value }) =>
        hash("sha256", value, "buffer"),
      );
    });
  }

  async accepts(token: string): Promise<boolean> {
    const digest = hash("sha256", token, "buffer");
    const matches = async (maxAgeMs: number): Promise<boolean> =>
      (await this.digests(maxAgeMs)).some((known) => timingSafeEqual(known, digest));
    // A token we do not know may have been made a moment ago. Guessing cannot run up the bill faster than this.
    return (await matches(MINUTE_MS)) || matches(5 * SECOND_MS);
  }
}
