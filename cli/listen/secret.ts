import { hash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { newSigningSecret } from "../../functions/model/signature.ts";
import { note } from "../output.ts";

/** One for each deployment and tenant, since whoever may read a tenant's secrets learns it. */
function pathFor(apiUrl: string, tenantKey: string): string {
  const folder = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const name = hash("sha256", `${new URL(apiUrl).href.replace(/\/+$/, "")} ${tenantKey}`).slice(0, 16);
  return join(folder, "reknock", `listen-${name}.secret`);
}

/** The same on every run, so that the developer's server needs to be told it only once. */
export async function keptSecret(apiUrl: string, tenantKey: string): Promise<string> {
  const path = pathFor(apiUrl, tenantKey);
  const kept = (await readFile(path, "utf8").catch(() => "")).trim();
  if (kept) return kept;
  const secret = newSigningSecret("hmac");
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, `${secret}\n`, { mode: 0o600 });
  } catch (error) {
    note(`The secret could not be kept (${(error as Error).message}). Next time, give it with --secret.`);
  }
  return secret;
}
