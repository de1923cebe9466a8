import { AssumeRoleCommand, type AssumeRoleCommandInput, STSClient } from "@aws-sdk/client-sts";
import QuickLRU from "quick-lru";
import { together } from "../../async/together.ts";
import type { AwsClients } from "../../aws/clients.ts";
import type { Config } from "../../config/config.ts";
import type { AwsType } from "../../model/destination.ts";
import { randomHex } from "../../model/ids.ts";
import type { Failure } from "../../model/outcome.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../model/time.ts";
import { parseArn } from "./arns.ts";
import { awsExternalIdOf } from "./external-id.ts";
import { type AwsError, failure, isSessionOver, isThrottled } from "./failures.ts";
import { NO_RIGHTS, permissionPolicy } from "./policies.ts";

// A function's role assumes the sender's role, which tenants trust, and that assumes a tenant's.

/** The least that STS allows, so that a role which stops trusting us is soon left alone. */
const SESSION_SECONDS = 900;
const RENEW_AFTER_MS = SESSION_SECONDS * SECOND_MS - 2 * MINUTE_MS;
/** All tenants share the account's quota of calls to STS, so a backlog must not ask once for each webhook. */
const KEEP_FAILURE_MS = 5 * SECOND_MS;
const STS_TIMEOUT_MS = 2000;
/** The longest timeout that a subscription can have. An attempt ends its own call sooner. */
const TARGET_TIMEOUT_MS = 25 * SECOND_MS;

export interface Target {
  tenantId: string;
  type: AwsType;
  targetArn: string;
  roleArn: string;
}

/** The right to send to one target. */
export interface Session {
  /** For an SDK client, with the session's credentials and the target's region. */
  clientConfig: object;
}

interface Kept {
  until: number;
  result: Promise<Session | Failure>;
}

export function senderFailure(what: string): Failure {
  return { code: "sender_unavailable", message: `Not sent: ${what}`, retryAfterMs: KEEP_FAILURE_MS };
}

async function assume(sts: STSClient, input: Partial<AssumeRoleCommandInput>): Promise<object> {
  const request = { RoleArn: "", RoleSessionName: "reknock", DurationSeconds: SESSION_SECONDS, ...input };
  const { Credentials: given } = await sts.send(new AssumeRoleCommand(request));
  // A client that is given none would fall back on the function's own.
  if (!given?.SessionToken) throw new Error("STS gave no credentials");
  return {
    accessKeyId: given.AccessKeyId,
    secretAccessKey: given.SecretAccessKey,
    sessionToken: given.SessionToken,
  };
}

/** Only a refusal shows that a role is protected. Any other error leaves that unknown, and is thrown. */
async function opensWith(sts: STSClient, RoleArn: string, ExternalId?: string): Promise<boolean> {
  try {
    await assume(sts, { RoleArn, ExternalId, Policy: JSON.stringify(NO_RIGHTS) });
    return true;
  } catch (error) {
    if (/^AccessDenied/.test((error as AwsError).name)) return false;
    throw error;
  }
}

function isRefusal(error: AwsError): boolean {
  const status = error.$metadata?.httpStatusCode ?? 0;
  return status >= 400 && status < 500 && !isThrottled(error) && !isSessionOver(error);
}

/** A process's sessions in tenants' roles. */
export class TenantRoles {
  private readonly stsConfig: object;
  private readonly targetConfig: object;
  private readonly own: STSClient;
  private readonly sessions = new QuickLRU<string, Kept>({ maxSize: 500 });
  private sender?: { until: number; sts: Promise<STSClient> };

  constructor(
    aws: Pick<AwsClients, "configFor">,
    private readonly config: Config,
    private readonly clock: Clock,
  ) {
    this.stsConfig = aws.configFor("sts", STS_TIMEOUT_MS);
    this.targetConfig = aws.configFor("target", TARGET_TIMEOUT_MS);
    this.own = new STSClient(this.stsConfig);
  }

  /** With `fresh`, the role is assumed and checked again, whatever is known of it. It never rejects. */
  sessionFor(target: Target, { fresh = false } = {}): Promise<Session | Failure> {
    const key = keyOf(target);
    const known = this.sessions.get(key);
    if (known && !fresh && known.until > this.clock.now()) return known.result;
    const kept: Kept = {
      until: this.clock.now() + RENEW_AFTER_MS,
      result: this.open(target).then((result) => {
        if ("code" in result) kept.until = this.clock.now() + KEEP_FAILURE_MS;
        return result;
      }),
    };
    this.sessions.set(key, kept);
    return kept.result;
  }

  forget(target: Target): void {
    this.sessions.delete(keyOf(target));
  }

  private senderSts(RoleArn: string): Promise<STSClient> {
    if (!this.sender || this.sender.until <= this.clock.now()) {
      const sts = assume(this.own, { RoleArn }).then(
        (credentials) => new STSClient({ ...this.stsConfig, credentials } as object),
      );
      this.sender = { until: this.clock.now() + RENEW_AFTER_MS, sts };
    }
    return this.sender.sts;
  }

  private async open(target: Target): Promise<Session | Failure> {
    const { senderRoleArn } = this.config.awsDestinations ?? {};
    if (!senderRoleArn) return senderFailure("the platform has turned off delivery into AWS accounts");
    try {
      return await this.enter(await this.senderSts(senderRoleArn), target);
    } catch (error) {
      this.sender = undefined;
      return senderFailure(`the platform's call to STS failed (${(error as AwsError).name})`);
    }
  }

  /** A trust policy can be loosened at any time, so every session checks it. */
  private async enter(sts: STSClient, target: Target): Promise<Session | Failure> {
    const { tenantId, type, targetArn, roleArn } = target;
    let credentials: object;
    try {
      credentials = await assume(sts, {
        RoleArn: roleArn,
        ExternalId: awsExternalIdOf(this.config, tenantId),
        Policy: JSON.stringify(permissionPolicy(type, targetArn)),
      });
    } catch (error) {
      if (isRefusal(error as AwsError)) return failure("role_refused", error as AwsError);
      throw error;
    }
    // A policy such as StringLike "reknock-*" asks for an id, and still lets every other tenant in.
    const strangers = [undefined, awsExternalIdOf(this.config, randomHex(16))];
    const opened = await together(strangers.map((externalId) => opensWith(sts, roleArn, externalId)));
    if (opened.includes(true)) return failure("role_unprotected");
    return { clientConfig: { ...this.targetConfig, region: parseArn(targetArn).region, credentials } };
  }
}

function keyOf({ tenantId, roleArn, targetArn }: Target): string {
  return `${tenantId} ${roleArn} ${targetArn}`;
}
