import { loggableUrl } from "../model/destination.ts";
import { REKNOCK_FORMAT } from "../model/format/built-in.ts";
import { secretKindOf, signingOf } from "../model/signature.ts";
import type { Settings } from "./settings.ts";

/** As the audit log has it: the API's name for a setting, and its values as JSON unless they may be secret. */
export type Difference = { setting: string; from?: string; to?: string };

type Read = (settings: Settings) => unknown;

const loggedTls: Read = ({ tls }) =>
  tls
    ? {
        has_ca: tls.ca !== undefined,
        certificate_key: tls.certificateKey,
        subject: tls.facts?.subject,
        fingerprint: tls.facts?.fingerprint,
      }
    : null;

const loggedOAuth2: Read = ({ oauth2 }) =>
  oauth2
    ? {
        token_url: loggableUrl(oauth2.tokenUrl),
        client_id: oauth2.clientId,
        scope: oauth2.scope,
        audience: oauth2.audience,
        auth_method: oauth2.authMethod,
      }
    : null;

/** Each setting's value, and what a log may say of it if that is less. */
const SETTINGS: Record<string, [value: Read, logged?: Read]> = {
  target_arn: [({ options }) => options.targetArn],
  role_arn: [({ options }) => options.roleArn],
  idle_timeout_seconds: [({ options }) => options.idleTimeoutSeconds ?? null],
  event_types: [({ rule }) => rule.eventTypes],
  filter: [({ rule }) => (rule.filter ? Object.fromEntries(rule.filter) : null)],
  retry_policy: [({ options }) => options.retryPolicy],
  timeout_seconds: [({ options }) => options.timeoutSeconds],
  rate_limit: [({ options }) => options.rateLimit ?? null],
  max_concurrency: [({ options }) => options.maxConcurrency ?? null],
  catch_up: [({ options }) => options.catchUp],
  ordered: [({ options }) => options.ordered === true],
  accepts_examples: [({ options }) => options.acceptsExamples === true],
  description: [({ options }) => options.description, () => undefined],
  password: [({ destination }) => destination.password, () => undefined],
  headers: [
    ({ destination }) => Object.fromEntries(destination.headers.toSorted()),
    ({ destination }) => destination.headers.map(([name]) => name),
  ],
  format: [({ options }) => options.format ?? REKNOCK_FORMAT],
  external_id: [({ options }) => options.externalId ?? null],
  signing: [({ secrets }) => signingOf(secrets)],
  secret: [({ secrets }) => [secrets.secret, secrets.plain], ({ secrets }) => secretKindOf(secrets)],
  tls: [({ tls }) => [tls?.ca, tls?.cert, tls?.certificateKey], loggedTls],
  oauth2: [({ oauth2 }) => oauth2, loggedOAuth2],
};

/** The URL and the status are left out: they have audit lines of their own. */
export function differences(before: Settings, after: Settings): Difference[] {
  return Object.entries(SETTINGS)
    .filter(([, [value]]) => JSON.stringify(value(before)) !== JSON.stringify(value(after)))
    .map(([setting, [value, logged = value]]) => ({
      setting,
      from: JSON.stringify(logged(before)),
      to: JSON.stringify(logged(after)),
    }));
}

/** For a create's audit line: its name, and what it shows to whom. */
export function describeNew(settings: Settings): Record<string, string | undefined> {
  const { options, tls, oauth2 } = settings;
  return {
    type: options.type,
    role_arn: options.roleArn,
    external_id: options.externalId,
    format: options.format,
    tls: tls && JSON.stringify(loggedTls(settings)),
    oauth2: oauth2 && JSON.stringify(loggedOAuth2(settings)),
  };
}
