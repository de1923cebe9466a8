import { type Destination, MASK, type OAuth2Client } from "../model/credentials.ts";
import type { Format } from "../model/format/format.ts";
import type { Tenant } from "../model/tenant.ts";
import type { FieldError } from "../requests/errors.ts";
import type { ApiContext } from "./context.ts";
import { barredUrlErrors, hasLogin, hostIn } from "./destination.ts";
import type { SettingsRequest } from "./schemas/subscriptions.ts";

const LACKS_SECRET =
  "must be given again: the stored one is kept only while url and token_url keep their hosts";

/** What would be stored, and all that is wrong with it. Nothing meant for one host is ever sent to another. */
export function checkOAuth2(
  call: ApiContext,
  tenant: Tenant,
  wanted: SettingsRequest["oauth2"],
  { stored, urlMoved }: { stored?: OAuth2Client; urlMoved: boolean },
): { oauth2?: OAuth2Client; errors: FieldError[] } {
  if (!wanted) return { oauth2: wanted === null || urlMoved ? undefined : stored, errors: [] };
  const tokenUrl = wanted.token_url === undefined ? stored?.tokenUrl : new URL(wanted.token_url).href;
  const clientId = wanted.client_id ?? stored?.clientId;
  const keepsSecret = !urlMoved && hostIn(tokenUrl) === hostIn(stored?.tokenUrl);
  const givenSecret = wanted.client_secret === MASK ? undefined : wanted.client_secret;
  const clientSecret = givenSecret ?? (keepsSecret ? stored?.clientSecret : undefined);

  const errors = barredUrlErrors(call, tenant, "oauth2.token_url", wanted.token_url);
  const refuse = (name: string, message: string): number => errors.push({ field: `oauth2.${name}`, message });
  if (!tokenUrl) refuse("token_url", "is required");
  else if (hasLogin({ url: tokenUrl }))
    refuse("token_url", "must have no user name or password in it; give them as client_id and client_secret");
  if (!clientId) refuse("client_id", "is required");
  if (!clientSecret) refuse("client_secret", stored ? LACKS_SECRET : "is required");
  if (!tokenUrl || !clientId || !clientSecret) return { errors };

  const { scope = stored?.scope, audience = stored?.audience, auth_method = stored?.authMethod } = wanted;
  const oauth2 = {
    tokenUrl,
    clientId,
    clientSecret,
    scope: scope || undefined,
    audience: audience || undefined,
    authMethod: auth_method ?? "basic",
  };
  return { oauth2, errors };
}

/** The token goes in the Authorization header, so nothing else may. */
export function authorizationErrors(
  destination: Partial<Destination>,
  format: Format | undefined,
): FieldError[] {
  const setsIt = (headers: [string, string][] = []): boolean =>
    headers.some(([name]) => name.toLowerCase() === "authorization");
  const rivals = [
    hasLogin(destination) && "a user name or password in the URL",
    setsIt(destination.headers) && "an Authorization header",
    setsIt(format?.headers) && `the format ${format?.key}, which sets the Authorization header`,
  ];
  return rivals.flatMap((rival) =>
    rival ? [{ field: "oauth2", message: `cannot be used together with ${rival}` }] : [],
  );
}
