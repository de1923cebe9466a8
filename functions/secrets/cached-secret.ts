import { callAws } from "../aws/fault.ts";
import type { SecretsManager } from "../aws/secrets-manager.ts";
import { type Clock, SECOND_MS } from "../model/time.ts";

export async function readSecret(
  client: SecretsManager,
  SecretId: string,
  VersionStage = "AWSCURRENT",
): Promise<{ value: string; createdAt: number }> {
  const secret = await callAws("GetSecretValue", () =>
    client.send({ operation: "GetSecretValue", input: { SecretId, VersionStage } }),
  );
  return { value: secret.SecretString?.trim() ?? "", createdAt: (secret.CreatedDate ?? 0) * SECOND_MS };
}

/** Returns a reader that loads again only when its copy is older than the caller will accept. */
export function cached<T>(clock: Clock, load: () => Promise<T>): (maxAgeMs: number) => Promise<T> {
  let copy: { value: T; loadedAt: number } | undefined;
  let loading: Promise<T> | undefined;
  return async (maxAgeMs) => {
    if (copy && clock.now() - copy.loadedAt < maxAgeMs) return copy.value;
    loading ??= load().finally(() => {
      loading = undefined;
    });
    const value = await loading;
    copy = { value, loadedAt: clock.now() };
    return value;
  };
}
