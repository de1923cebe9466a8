import { defaultFormat, findFormat } from "../endpoints/formats.ts";
import { MAX_OLD_SECRETS } from "../model/credentials.ts";
import { isAwsType } from "../model/destination.ts";
import { REKNOCK_FORMAT } from "../model/format/built-in.ts";
import type { Format } from "../model/format/format.ts";
import type { Tenant } from "../model/tenant.ts";
import { type FieldError, refusal } from "../requests/errors.ts";
import type { Options, Settings, Wanted } from "../subscriptions/settings.ts";
import { awsTargetErrors } from "./aws-target.ts";
import type { ApiContext } from "./context.ts";
import { checkDestination, hostIn } from "./destination.ts";
import { authorizationErrors, checkOAuth2 } from "./oauth2-settings.ts";
import type { SettingsRequest } from "./schemas/subscriptions.ts";
import { hasTooManySecrets, nextSecrets, secretErrors, signingErrors } from "./secret-settings.ts";
import { checkTls } from "./tls-settings.ts";
import { checkType } from "./type-settings.ts";

// What a create or a change comes to. A field that was left out stays as it is, and null clears it.

const DEFAULT_TIMEOUT_SECONDS = 15;

export interface Asker {
  tenant: Tenant;
  isAdmin: boolean;
}

type Fields = Partial<SettingsRequest>;

function either<T>(given: T | null | undefined, present: T | undefined): T | undefined {
  return given === undefined ? present : (given ?? undefined);
}

function optionsOf(
  call: ApiContext,
  { type, ...fields }: Fields,
  formatKey: string | undefined,
  present?: Options,
): Options {
  return {
    type: type === "http" ? undefined : type,
    targetArn: fields.target_arn ?? present?.targetArn,
    roleArn: fields.role_arn ?? present?.roleArn,
    idleTimeoutSeconds: either(fields.idle_timeout_seconds, present?.idleTimeoutSeconds),
    description: either(fields.description, present?.description) ?? "",
    retryPolicy: fields.retry_policy ?? present?.retryPolicy ?? call.config.defaultRetryPolicy,
    timeoutSeconds: fields.timeout_seconds ?? present?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    rateLimit: either(fields.rate_limit, present?.rateLimit),
    maxConcurrency: either(fields.max_concurrency, present?.maxConcurrency),
    catchUp: fields.catch_up ?? present?.catchUp ?? true,
    ordered: (fields.ordered ?? present?.ordered) || undefined,
    acceptsExamples: (fields.accepts_examples ?? present?.acceptsExamples) || undefined,
    format: formatKey === REKNOCK_FORMAT ? undefined : formatKey,
    externalId: either(fields.external_id, present?.externalId),
  };
}

function formatFor(call: ApiContext, { format }: Fields, present?: Settings): Promise<Format | undefined> {
  if (!format && !present) return defaultFormat(call);
  return findFormat(call, format ?? present?.options.format ?? REKNOCK_FORMAT);
}

/** `tls` and `oauth2`, which depend on each other and on where requests go. */
async function checkLogin(
  call: ApiContext,
  { tenant, isAdmin }: Asker,
  fields: Fields,
  { url, present }: { url?: string; present?: Settings },
): Promise<Pick<Settings, "tls" | "oauth2"> & { errors: FieldError[] }> {
  const oldHost = hostIn(present?.destination.url);
  const urlMoved = hostIn(url) !== oldHost;
  const { oauth2, errors } = checkOAuth2(call, tenant, fields.oauth2, { stored: present?.oauth2, urlMoved });
  const tokenHost = hostIn(oauth2?.tokenUrl);
  const tokenUrlMoved = oauth2 !== undefined && tokenHost !== (hostIn(present?.oauth2?.tokenUrl) ?? oldHost);
  const scene = { stored: present?.tls, hostsMoved: urlMoved || tokenUrlMoved, isAdmin };
  const { tls, errors: tlsErrors } = await checkTls(call, fields.tls, scene);
  errors.push(...tlsErrors);

  if (tls && fields.tls && url?.startsWith("http:") && !oauth2?.tokenUrl.startsWith("https:"))
    errors.push({ field: "tls", message: "needs a url that starts with https://" });
  // An import that is run again gives a url and a certificate, and knows nothing of a token_url that the tenant has added.
  const isAttaching =
    tls?.certificateKey !== undefined && tls.certificateKey !== present?.tls?.certificateKey;
  if (isAttaching && fields.url && oauth2 && !fields.oauth2?.token_url && tokenHost !== hostIn(url)) {
    const message = `would be shown to ${tokenHost} too; give oauth2.token_url to allow that, or oauth2 as null`;
    errors.push({ field: "tls.certificate_key", message });
  }
  return { tls, oauth2, errors };
}

/** What would be stored, and all that is wrong with it. The URL is empty if neither side has one. */
export async function checkSettings(
  call: ApiContext,
  asker: Asker,
  given: Fields,
  present?: Settings,
): Promise<{ settings: Settings; pings: boolean; errors: FieldError[] }> {
  const { type, fields, errors } = checkType(given, present?.options);
  const { destination, ...address } = checkDestination(call, asker.tenant, fields, present?.destination);
  errors.push(...address.errors);
  const format = await formatFor(call, fields, present);
  if (fields.format && !format) errors.push({ field: "format", message: "names no format" });

  const secrets = nextSecrets(fields, present?.secrets, call.clock.now());
  errors.push(...secretErrors(fields), ...signingErrors(secrets, format));
  if (hasTooManySecrets(secrets))
    errors.push({
      field: "signing",
      message: `cannot change while ${MAX_OLD_SECRETS} old secrets are still signing`,
    });

  const { tls, oauth2, ...login } = await checkLogin(call, asker, fields, { url: destination.url, present });
  errors.push(...login.errors, ...(oauth2 ? authorizationErrors(destination, format) : []));

  const options = optionsOf(
    call,
    { ...fields, type },
    format?.key ?? present?.options.format,
    present?.options,
  );
  if (isAwsType(type))
    errors.push(
      ...(await awsTargetErrors(call, asker, type, { wanted: options, present: present?.options })),
    );

  const settings = {
    options,
    rule: {
      eventTypes: fields.event_types ?? present?.rule.eventTypes ?? ["*"],
      filter: either(fields.filter, present?.rule.filter),
    },
    destination: { headers: [], ...destination, url: destination.url ?? "" },
    oauth2,
    tls,
    secrets,
  };
  return { settings, pings: type !== "poll" && format?.pings !== false, errors };
}

/** `present` is absent for a create. */
export async function requireSettings(
  call: ApiContext,
  asker: Asker,
  body: SettingsRequest,
  present?: { settings: Settings; isPending: boolean },
): Promise<Wanted> {
  const { settings, pings, errors } = await checkSettings(call, asker, body, present?.settings);
  if (errors.length > 0) throw refusal("invalid", errors);
  // Only a ping ends PENDING by itself.
  const status = body.status ?? (present?.isPending && !pings ? "ACTIVE" : undefined);
  return { settings, verify: body.verify && pings, status };
}
