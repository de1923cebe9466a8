import { addressPolicyFor, refuseUrl } from "../destinations/http/address-guard.ts";
import { type Credentials, type Destination, MASK, moveTo, splitPassword } from "../model/credentials.ts";
import type { Tenant } from "../model/tenant.ts";
import type { FieldError } from "../requests/errors.ts";
import type { ApiContext } from "./context.ts";
import { refuseHeadersSize } from "./schemas/destination.ts";

// The checks on a subscription's URL and headers that need more than the request itself.

interface Wanted {
  url?: string;
  /** A masked value, as answers show it, stands for the stored one. Null clears them. */
  headers?: Credentials["headers"] | null;
}

const LACKS_PASSWORD =
  "needs its password again: the stored one is kept only for the same host, port and user. " +
  "Write https://user:password@host, or https://user:@host for none";

/** With its port. */
export function hostIn(url: string | undefined): string | undefined {
  return url && new URL(url).host;
}

export function hasLogin({ url, password }: Partial<Destination>): boolean {
  const parsed = url ? new URL(url) : undefined;
  return Boolean(password || parsed?.username || parsed?.password);
}

export function barredUrlErrors(
  call: ApiContext,
  tenant: Tenant,
  field: string,
  url: string | undefined,
): FieldError[] {
  const barred = url && refuseUrl(new URL(url), addressPolicyFor(call.config, tenant.key));
  return barred ? [{ field, message: `is not allowed: ${barred}` }] : [];
}

function headerErrors(call: ApiContext, destination: Partial<Destination>): FieldError[] {
  const faultOf = (name: string, value: string): string | undefined => {
    if (name === call.config.eventIdHeader?.toLowerCase()) return "is a header that Reknock controls";
    if (name === "authorization" && hasLogin(destination))
      return "cannot be used together with a user name or password in the URL";
    return value === MASK ? "is masked, but has no stored value for this host; give the real one" : undefined;
  };
  return (destination.headers ?? []).flatMap(([name, value]) => {
    const message = faultOf(name.toLowerCase(), value);
    return message ? [{ field: `headers.${name}`, message }] : [];
  });
}

function unmask(wanted: Credentials["headers"], stored: Credentials["headers"]): Credentials["headers"] {
  const values = new Map(stored.map(([name, value]) => [name.toLowerCase(), value]));
  return wanted.map(([name, value]) => [
    name,
    value === MASK ? (values.get(name.toLowerCase()) ?? MASK) : value,
  ]);
}

/** What would be stored, and all that is wrong with it. There is no URL if neither side has one. */
export function checkDestination(
  call: ApiContext,
  tenant: Tenant,
  wanted: Wanted,
  stored?: Destination,
): { destination: Partial<Destination>; errors: FieldError[] } {
  const { url } = wanted;
  const moved =
    url === undefined ? undefined : moveTo(stored ?? { url: splitPassword(url).url, headers: [] }, url);
  const base = moved ?? stored;
  const kept = base?.headers ?? [];
  const headers = wanted.headers === undefined ? kept : unmask(wanted.headers ?? [], kept);
  const destination = { url: base?.url, password: base?.password, headers };

  const errors = headerErrors(call, destination);
  // Only here are the lengths of masked values known.
  const tooLarge = wanted.headers && refuseHeadersSize(headers);
  if (tooLarge) errors.push({ field: "headers", message: tooLarge });
  if (moved?.lacksPassword) errors.unshift({ field: "url", message: LACKS_PASSWORD });
  errors.unshift(...barredUrlErrors(call, tenant, "url", url));
  return { destination, errors };
}
