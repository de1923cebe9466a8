import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import type { Config } from "../../config/config.ts";

/** Where one tenant's webhooks may go. */
export interface AddressPolicy {
  publicOnly: boolean;
  allowedRanges: string[];
}

export function addressPolicyFor(config: Config, tenantKey: string): AddressPolicy {
  const named = config.privateRanges.filter((range) => range.tenants.includes(tenantKey));
  return { publicOnly: config.publicOnly, allowedRanges: named.map((range) => range.cidr) };
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");
/** AWS's metadata, DNS and time services over IPv6: link-local in all but name. */
const AWS_LOCAL_SERVICES = ipaddr.parseCIDR("fd00:ec2::/32");

function within(address: Address, range: [Address, number]): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}

/** An IPv4-mapped or NAT64 address leads to the IPv4 address in its last four bytes. */
function destinationOf(text: string): Address {
  const address = ipaddr.parse(text);
  const wrapsIpv4 = ["ipv4Mapped", "rfc6052"].includes(address.range());
  return wrapsIpv4 ? ipaddr.fromByteArray(address.toByteArray().slice(-4)) : address;
}

/** Why this IP address may not be dialled, or undefined if it may. */
export function refuseAddress(text: string, policy: AddressPolicy): string | undefined {
  const address = destinationOf(text);
  const range = address.range();
  if (range === "linkLocal" || within(address, AWS_LOCAL_SERVICES)) return "a link-local address";
  if (!policy.publicOnly) return undefined;
  if (range === "unicast" && (address.kind() === "ipv4" || within(address, GLOBAL_UNICAST))) return undefined;
  return policy.allowedRanges.some((cidr) => within(address, ipaddr.parseCIDR(cidr)))
    ? undefined
    : "not a public address";
}

/** The host without an IPv6 address's brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/**
 * What can be told from the URL alone. The URL parser has already turned `127.1` and `2130706433` into
 * `127.0.0.1`. A name is checked when it is dialled.
 */
export function refuseUrl(url: URL, policy: AddressPolicy): string | undefined {
  if (policy.publicOnly && url.protocol !== "https:") return "the URL must start with https://";
  const host = hostOf(url);
  const address = /(^|\.)localhost\.?$/.test(host) ? "127.0.0.1" : host;
  const refusal = isIP(address) ? refuseAddress(address, policy) : undefined;
  return refusal && `${host} is ${refusal}`;
}
