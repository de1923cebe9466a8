import { together } from "../async/together.ts";
import { basicLogin } from "../destinations/http/signed-request.ts";
import { openCredentials } from "../endpoints/credentials.ts";
import { MASK } from "../model/credentials.ts";
import { isArn } from "../model/destination.ts";
import type { Subscription } from "../model/subscription.ts";
import { maskText, maskUrl, secretsIn } from "../model/url-mask.ts";
import type { Webhook } from "../model/webhook.ts";
import { listAttempts } from "../store/attempts.ts";
import { readAttemptUrl } from "../store/past-urls.ts";
import { readSubscriptionRecord } from "../store/subscriptions.ts";
import type { Answer } from "./answers/index.ts";
import type { ApiContext } from "./context.ts";
import { attemptView } from "./views.ts";

/** An endpoint that echoes its request repeats these too. */
async function credentialsOf(call: ApiContext, subscription: Subscription | undefined): Promise<string[]> {
  if (!subscription || subscription.deleted || !subscription.url) return [];
  const credentials = await openCredentials(call, subscription);
  const login = basicLogin(new URL(subscription.url), credentials);
  const values = credentials.headers.map(([, value]) => value);
  const urls = [subscription.url, credentials.oauth2?.tokenUrl ?? ""];
  return [...urls.flatMap(secretsIn), ...values, credentials.password ?? "", login ?? ""];
}

function masked(attempt: Answer<"Attempt">, credentials: string[]): Answer<"Attempt"> {
  const { url, redirect_to, response_body, error } = attempt;
  if (url && isArn(url)) return attempt;
  const secrets = [...credentials, ...secretsIn(url ?? ""), ...secretsIn(redirect_to ?? "")];
  return {
    ...attempt,
    url: url && maskUrl(url),
    redirect_to: redirect_to && maskText(maskUrl(redirect_to), secrets),
    // With no URL, there is no telling what in it is secret.
    response_body: response_body && (url ? maskText(response_body, secrets) : MASK),
    error: error && maskText(error, secrets),
  };
}

/** A webhook's attempts, oldest first, each with where it went. */
export async function attemptLog(
  call: ApiContext,
  webhook: Webhook,
  readOnly: boolean,
): Promise<Answer<"Attempt">[]> {
  const [attempts, subscription] = await together([
    listAttempts(call.table, webhook),
    readSubscriptionRecord(call.table, { tenantId: webhook.tenantId, key: webhook.subscriptionKey }),
  ]);
  const views = await together(
    attempts.map(async (attempt) =>
      attemptView(attempt, await readAttemptUrl(call.table, webhook, subscription, attempt)),
    ),
  );
  if (!readOnly) return views;
  const credentials = await credentialsOf(call, subscription);
  return views.map((view) => masked(view, credentials));
}
