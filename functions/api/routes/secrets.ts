import { openCredentials } from "../../endpoints/credentials.ts";
import { findFormat } from "../../endpoints/formats.ts";
import { MAX_OLD_SECRETS, type SigningSecrets, signingSecrets } from "../../model/credentials.ts";
import { newSigningSecret, verifierOf } from "../../model/signature.ts";
import type { Subscription } from "../../model/subscription.ts";
import { SECOND_MS } from "../../model/time.ts";
import { ApiError, invalid, refusal } from "../../requests/errors.ts";
import { requireSubscription } from "../../requests/lookups.ts";
import { rotateSecret } from "../../subscriptions/manage.ts";
import { audit } from "../../telemetry/telemetry.ts";
import type { ApiContext } from "../context.ts";
import { json } from "../gateway.ts";
import { idempotently } from "../idempotency.ts";
import { type Route, route } from "../route.ts";
import { rotateRequest } from "../schemas/secrets.ts";
import { givenSecret, hasTooManySecrets, secretErrors, signingErrors } from "../secret-settings.ts";

async function checkRotated(
  call: ApiContext,
  secrets: SigningSecrets,
  { format }: Subscription,
): Promise<void> {
  if (hasTooManySecrets(secrets))
    throw invalid("overlap_seconds", `must be 0 while ${MAX_OLD_SECRETS} old secrets are still signing`);
  const errors = signingErrors(secrets, format ? await findFormat(call, format) : undefined);
  if (errors.length > 0) throw refusal("invalid", errors);
}

export const secretRoutes: Route[] = [
  route({
    method: "GET",
    path: "/v1/webhook-subscriptions/{subscription_key}/secret",
    operationId: "getSecret",
    summary: "Reveal a subscription's signing secret",
    access: "tenant",
    revealsSecret: true,
    answers: { 200: "Secrets" },
    async handle(call, request) {
      const { subscription } = await requireSubscription(
        call,
        await request.tenant(),
        request.param("subscription_key"),
      );
      const credentials = await openCredentials(call, subscription);
      const [secret, ...old_secrets] = signingSecrets(credentials, call.clock.now()).map(verifierOf);
      // The platform needs it to move the subscription elsewhere. A tenant that had it could forge requests.
      const showsPrivateKey = subscription.publicKey !== undefined && request.principal?.kind === "admin";
      audit(call, "secret.revealed", { tenant: subscription.tenantKey, subscription: subscription.key });
      return json(200, {
        secret,
        old_secrets,
        private_key: showsPrivateKey ? credentials.secret : undefined,
      });
    },
  }),
  route({
    method: "POST",
    path: "/v1/webhook-subscriptions/{subscription_key}/secret/rotate",
    operationId: "rotateSecret",
    summary: "Replace a subscription's signing secret",
    access: "tenant",
    idempotent: true,
    body: rotateRequest,
    answers: { 200: "Secret" },
    async handle(call, request) {
      const tenant = await request.tenant();
      const { subscription } = await requireSubscription(call, tenant, request.param("subscription_key"));
      const { body } = request;
      const errors = secretErrors(body);
      if (errors.length > 0) throw refusal("invalid", errors);
      const given = givenSecret(body);
      const overlapMs = body.overlap_seconds * SECOND_MS;
      const check = (secrets: SigningSecrets, present: Subscription): Promise<void> =>
        checkRotated(call, secrets, present);
      return idempotently(call, request, {
        tenant,
        plan:
          given?.secret ?? newSigningSecret(body.signing ?? (subscription.publicKey ? "ed25519" : "hmac")),
        async run(text) {
          const secret = { ...given, secret: text };
          if (!(await rotateSecret(call, subscription, { secret, overlapMs, check })))
            throw new ApiError("subscriptionNotFound");
          return json(200, { secret: verifierOf(secret) });
        },
      });
    },
  }),
];
