import { createSecureContext, type SecureContext } from "node:tls";
import QuickLRU from "quick-lru";
import type { TlsMaterial } from "../../model/credentials.ts";
import type { Failure } from "../../model/outcome.ts";

/** The cache keeps between this many and twice as many. A socket keeps its own context alive. */
const MAX_CONTEXTS = 100;

export interface ClientTls {
  context: SecureContext;
  /** The hosts that have answered a request made with it. */
  answeredBy: Set<string>;
}

/** Parsing a key costs about as much as a handshake, so it is done once for each tenant's material. */
export class SecureContexts {
  private readonly known = new QuickLRU<string, ClientTls>({ maxSize: MAX_CONTEXTS });

  get(tenantId: string, { id, ca, cert, key }: TlsMaterial): ClientTls | Failure {
    const name = `${tenantId} ${id}`;
    const found = this.known.get(name);
    if (found) return found;
    try {
      // A bank may hand out its issuing CA alone, without the root above it.
      const context = createSecureContext({ ca, cert, key, allowPartialTrustChain: ca !== undefined });
      const made = { context, answeredBy: new Set<string>() };
      this.known.set(name, made);
      return made;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      return { code: "tls", message: `TLS: the subscription's certificate or key cannot be used (${code})` };
    }
  }
}
