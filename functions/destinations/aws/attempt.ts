import type { Failure } from "../../model/outcome.ts";
import { SECOND_MS } from "../../model/time.ts";
import type { Destination } from "../context.ts";
import { type SignedMessage, signedMessage, type WebhookRequest } from "../signed-message.ts";
import { type AwsError, failure, isSessionOver, targetFailure } from "./failures.ts";
import { type Session, senderFailure, type Target } from "./tenant-roles.ts";

export interface Delivery extends SignedMessage, Pick<WebhookRequest, "message" | "webhookKey"> {
  targetArn: string;
  session: Session;
  now: number;
  abortSignal: AbortSignal;
}

/** The limit of both services. A queue may have a lower one of its own. */
const MAX_MESSAGE_BYTES = 1024 * 1024;

/** Without what only HTTP has a use for, and with names in lower case. */
function forAws({ headers, body }: SignedMessage): SignedMessage {
  const lower = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
  return { headers: Object.fromEntries(lower.filter(([name]) => name !== "user-agent")), body };
}

/** For a service's module to throw, like an error of the SDK's. */
export function requireFit(...texts: string[]): void {
  const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  if (bytes <= MAX_MESSAGE_BYTES) return;
  const message = `Its size is ${bytes} bytes, and the limit is ${MAX_MESSAGE_BYTES}`;
  throw Object.assign(new Error(message), { name: "ValidationError" });
}

function aborted(signal: AbortSignal): Promise<undefined> {
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
}

/** What queues and buses share: the tenant's role, one deadline for all calls, and what an error means. */
export function awsDestination(deliver: (delivery: Delivery) => Promise<void>): Destination {
  return async (call, request) => {
    const { subscription, message, webhookKey } = request;
    const target = subscription as Target;
    const startedAt = call.clock.now();
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), subscription.timeoutSeconds * SECOND_MS);
    const timeUp = aborted(deadline.signal);

    async function attempt(): Promise<Failure | undefined> {
      const roles = await call.tenantRoles();
      // A test is how an owner learns whether a change of the role has worked.
      const fresh = message.ping === true;
      const session = await Promise.race([roles.sessionFor(target, { fresh }), timeUp]);
      if (!session) return senderFailure("STS gave the platform no answer in time");
      if ("code" in session) return session;
      const now = call.clock.now();
      const signed = forAws(signedMessage(call.config, now, request));
      const { targetArn } = target;
      const delivery = {
        ...signed,
        message,
        webhookKey,
        targetArn,
        session,
        now,
        abortSignal: deadline.signal,
      };
      try {
        const isSent = await Promise.race([deliver(delivery).then(() => true), timeUp]);
        return isSent ? undefined : failure("target_unavailable");
      } catch (error) {
        if (isSessionOver(error as AwsError)) roles.forget(target);
        return targetFailure(error as AwsError);
      }
    }

    const failed = await attempt().finally(() => clearTimeout(timer));
    return { startedAt, endedAt: call.clock.now(), status: failed ? undefined : 200, failure: failed };
  };
}
