import type { LookupAddress } from "node:dns";
import { Resolver as DnsClient } from "node:dns/promises";
import { isIP } from "node:net";
import { type AddressPolicy, refuseAddress } from "./address-guard.ts";

export type Resolver = (host: string) => Promise<LookupAddress[]>;

/** How long AAAA records are waited for once there are A records. Some name servers never answer for them. */
const IPV6_GRACE_MS = 50;

async function within<T>(ms: number, work: Promise<T[]>): Promise<T[]> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<T[]>((resolve) => {
    timer = setTimeout(resolve, ms, []);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Asks DNS directly. `dns.lookup` has a small thread pool, which one tenant's dead name server could fill. */
export function dnsResolver(dns = new DnsClient({ timeout: 1000, tries: 2 })): Resolver {
  const inFamily = (family: number) => (addresses: string[]) =>
    addresses.map((address) => ({ address, family }));
  return (host) => {
    const ipv6 = dns.resolve6(host).then(inFamily(6), () => []);
    return dns
      .resolve4(host)
      .then(inFamily(4))
      .then(
        async (ipv4) => [...ipv4, ...(await within(IPV6_GRACE_MS, ipv6))],
        async (error: unknown) => ((await ipv6).length > 0 ? ipv6 : Promise.reject(error)),
      );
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

/** IPv4 first, since Lambda has nothing else unless its VPC does. Then in turns, in case one family is broken. */
function inDiallingOrder(addresses: LookupAddress[]): string[] {
  const [ipv4 = [], ipv6 = []] = [4, 6].map((family) => addresses.filter((each) => each.family === family));
  return addresses.flatMap((_, index) => [ipv4[index], ipv6[index]]).flatMap((each) => each?.address ?? []);
}

/** What may be dialled for a host. One address that the policy refuses blocks the name. */
export async function permittedAddresses(
  resolver: Resolver,
  policy: AddressPolicy,
  host: string,
): Promise<string[]> {
  const family = isIP(host);
  const addresses = family
    ? [{ address: host, family }]
    : await resolver(host).catch((error: NodeJS.ErrnoException) => {
        if (error.code === "ENOTFOUND" || error.code === "ENODATA") return [];
        throw new LookupError("dns", `DNS lookup of ${host} failed (${error.code})`);
      });
  if (addresses.length === 0) throw new LookupError("dns", `DNS lookup failed: ${host} does not resolve`);
  for (const { address } of addresses) {
    // The address itself is not told: it may describe the platform's own network.
    const refusal = refuseAddress(address, policy);
    if (refusal) throw new LookupError("blocked_address", `Blocked: what ${host} resolves to is ${refusal}`);
  }
  return inDiallingOrder(addresses);
}
