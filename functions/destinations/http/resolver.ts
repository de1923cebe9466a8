import type { LookupAddress } from "node:dns";
import { Resolver as DnsClient } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import { type AddressPolicy, refuseAddress } from "./address-guard.ts";

export type Resolver = (host: string) => Promise<LookupAddress[]>;

/** Asks DNS directly. `dns.lookup` has a small thread pool, which one tenant's dead name server could fill. */
export function dnsResolver(): Resolver {
  const dns = new DnsClient({ timeout: 1000, tries: 2 });
  return async (host) => {
    const answers = await Promise.allSettled([dns.resolve4(host), dns.resolve6(host)]);
    const found = answers.flatMap((answer, index) =>
      answer.status === "fulfilled"
        ? answer.value.map((address) => ({ address, family: index === 0 ? 4 : 6 }))
        : [],
    );
    if (found.length === 0 && answers[0].status === "rejected") throw answers[0].reason;
    return found;
  };
}

export class LookupError extends Error {
  constructor(
    readonly kind: "dns" | "blocked_address",
    message: string,
  ) {
    super(message);
  }
}

/** The socket dials exactly the addresses that were checked, so a name cannot change in between. */
export function guardedLookup(resolver: Resolver, policy: AddressPolicy): LookupFunction {
  async function resolve(host: string): Promise<LookupAddress[]> {
    const addresses = await resolver(host).catch((error: NodeJS.ErrnoException) => {
      if (error.code === "ENOTFOUND" || error.code === "ENODATA") return [];
      throw new LookupError("dns", `DNS lookup of ${host} failed (${error.code})`);
    });
    if (addresses.length === 0) throw new LookupError("dns", `DNS lookup failed: ${host} does not resolve`);
    for (const { address } of addresses) {
      // The address itself is not told: it may describe the platform's own network.
      const refusal = refuseAddress(address, policy);
      if (refusal)
        throw new LookupError("blocked_address", `Blocked: what ${host} resolves to is ${refusal}`);
    }
    return addresses;
  }
  // With `autoSelectFamily`, Node always asks for all addresses.
  return (host, _options, callback) => {
    resolve(host).then(
      (addresses) => callback(null, addresses),
      (error: Error) => callback(error, []),
    );
  };
}
