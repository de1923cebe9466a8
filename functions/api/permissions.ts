import type { Principal } from "./auth.ts";
import type { Route } from "./route.ts";

/** A support token, a console link, or a portal link that one of them opened. */
export function isStaff({ kind, token }: Principal): boolean {
  return kind === "support" || kind === "console" || token?.issuers !== undefined;
}

export function isReadOnly({ kind, token }: Principal): boolean {
  return kind === "support" || token?.readOnly === true;
}

export function seesSecrets(principal: Principal): boolean {
  return !isStaff(principal) && !isReadOnly(principal);
}

function reaches({ kind }: Principal, { access }: Route): boolean {
  if (kind === "admin") return true;
  if (kind === "support" || kind === "console") return access !== "publish";
  return access === (kind === "portal" ? "tenant" : kind);
}

/** All that decides whether a token may call a route. Which tenant it may name is the router's check. */
export function mayCall(principal: Principal, route: Route): boolean {
  if (!reaches(principal, route)) return false;
  if (route.revealsSecret && !seesSecrets(principal)) return false;
  if (route.method === "GET") return true;
  // A link has no more rights than the token that asks for it, so even a read-only one may ask.
  if (route.opens) return route.opens !== principal.kind;
  if (isReadOnly(principal)) return false;
  return !isStaff(principal) || route.desk === true;
}
