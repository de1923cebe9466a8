import { openCredentials } from "../../endpoints/credentials.ts";
import { type Credentials, MAX_OLD_SECRETS, signingSecrets } from "../../model/credentials.ts";
import { newSigningSecret } from "../../model/signature.ts";
import { SECOND_MS } from "../../model/time.ts";
import { ApiError, invalid } from "../../requests/errors.ts";
import { requireSubscription } from "../../requests/lookups.ts";
import { rotateSecret } from "../../subscriptions/manage.ts";
import { audit } from "../../telemetry/telemetry.ts";
import { json } from "../gateway.ts";
import { idempotently } from "../idempotency.ts";
import { type Route, route } from "../route.ts";
import { rotateRequest } from "../schemas/secrets.ts";

/** Each old secret adds a signature to every request. */
function check({ oldSecrets }: Credentials): void {
  if (oldSecrets.length <= MAX_OLD_SECRETS) return;
  throw invalid("overlap_seconds", `must be 0 while ${MAX_OLD_SECRETS} old secrets are still signing`);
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
      const [secret, ...old_secrets] = signingSecrets(
        await openCredentials(call, subscription),
        call.clock.now(),
      ).map((one) => one.secret);
      audit(call, "secret.revealed", { tenant: subscription.tenantKey, subscription: subscription.key });
      return json(200, { secret, old_secrets });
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
      const overlapMs = request.body.overlap_seconds * SECOND_MS;
      return idempotently(call, request, {
        tenant,
        plan: request.body.secret ?? newSigningSecret(),
        async run(secret) {
          if (!(await rotateSecret(call, subscription, { secret, overlapMs, check })))
            throw new ApiError("subscriptionNotFound");
          return json(200, { secret });
        },
      });
    },
  }),
];
