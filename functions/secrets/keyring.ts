import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes } from "node:crypto";
import type { SecretsManager } from "../aws/secrets-manager.ts";
import { type Clock, HOUR_MS, SECOND_MS } from "../model/time.ts";
import { cached, readSecret } from "./cached-secret.ts";

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const MAX_OPENED = 500;

interface Key {
  id: string;
  bytes: Buffer;
}

function deriveKey(text: string): Key {
  const bytes = Buffer.from(hkdfSync("sha256", text, "", "reknock table encryption", 32));
  return { id: hash("sha256", bytes).slice(0, 8), bytes };
}

function keysIn(secret: string): Key[] {
  return secret.split(/\s+/).filter(Boolean).map(deriveKey);
}

export function hasKeyFor(secret: string, sealed: string): boolean {
  return keysIn(secret).some(({ id }) => sealed.startsWith(`${id}.`));
}

/**
 * Encrypts what must not be readable in the table. The secret holds keys separated by white space: the
 * first encrypts and any decrypts. A key's id comes from the key, so a copy of the secret works too.
 */
export class Keyring {
  private readonly keys: (maxAgeMs: number) => Promise<Key[]>;
  /** By the sealed value itself, which changes whenever its content does, so nothing here can go stale. */
  private readonly opened = new Map<string, string>();

  constructor(client: SecretsManager, secretId: string, clock: Clock) {
    this.keys = cached(clock, async () => keysIn((await readSecret(client, secretId)).value));
  }

  /** `owner` names the item, so that a sealed value copied to another item does not open. */
  async seal(value: unknown, owner: string): Promise<string> {
    const [key] = await this.keys(HOUR_MS);
    if (!key) throw new Error("The encryption secret is empty");
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, key.bytes, nonce).setAAD(Buffer.from(owner));
    const text = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return `${key.id}.${Buffer.concat([nonce, cipher.getAuthTag(), text]).toString("base64")}`;
  }

  async open<T>(sealed: string, owner: string): Promise<T> {
    const name = `${owner} ${sealed}`;
    let text = this.opened.get(name);
    if (text === undefined) {
      text = await this.decrypt(sealed, owner);
      if (this.opened.size >= MAX_OPENED) this.opened.clear();
      this.opened.set(name, text);
    }
    return JSON.parse(text) as T;
  }

  private async decrypt(sealed: string, owner: string): Promise<string> {
    const [keyId, encoded = ""] = sealed.split(".");
    const find = async (maxAgeMs: number): Promise<Key | undefined> =>
      (await this.keys(maxAgeMs)).find((key) => key.id === keyId);
    // A key never changes, so one that is known keeps working while Secrets Manager is down.
    const key = (await find(Number.POSITIVE_INFINITY)) ?? (await find(5 * SECOND_MS));
    if (!key) throw new Error(`The encryption secret has no key ${keyId}`);
    const bytes = Buffer.from(encoded, "base64");
    const decipher = createDecipheriv(CIPHER, key.bytes, bytes.subarray(0, NONCE_BYTES));
    decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const text = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), decipher.final()]);
    return text.toString();
  }
}
