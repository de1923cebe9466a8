import { addressPolicyFor, refuseUrl } from "../destinations/http/address-guard.ts";
import { type Credentials, MASK } from "../model/credentials.ts";
import type { Tenant } from "../model/tenant.ts";
import { invalid } from "../requests/errors.ts";
import type { ApiContext } from "./context.ts";

// The checks on a subscription's URL and headers that need more than the request itself.

export function checkUrl(call: ApiContext, tenant: Tenant, url: string): void {
  const refusal = refuseUrl(new URL(url), addressPolicyFor(call.config, tenant.key));
  if (refusal) throw invalid("url", `is not allowed: ${refusal}`);
}

/** The headers to store. A masked value, as answers show it, keeps the one in `present`. */
export function resolveHeaders(
  call: ApiContext,
  wanted: Credentials["headers"],
  { url, headers: present, password }: Pick<Credentials, "headers" | "password"> & { url: string },
): Credentials["headers"] {
  const hasLogin = password !== undefined || new URL(url).username !== "";
  return wanted.map(([name, value]) => {
    const field = `headers.${name}`;
    const same = (other: string | undefined): boolean => other?.toLowerCase() === name.toLowerCase();
    if (same(call.config.eventIdHeader)) throw invalid(field, "is a header that Reknock controls");
    if (hasLogin && same("authorization"))
      throw invalid(field, "cannot be used together with a user name or password in the URL");
    const kept = value === MASK ? present.find(([other]) => same(other))?.[1] : value;
    if (kept === undefined)
      throw invalid(field, "is masked, but has no stored value for this host; give the real one");
    return [name, kept];
  });
}
