import { randomHex } from "../../functions/model/ids.ts";
import { type Clock, SECOND_MS } from "../../functions/model/time.ts";
import { ServiceError } from "./service-error.ts";

export const LOCAL_SENDER_ROLE_ARN = "arn:aws:iam::000000000000:role/reknock-sender";

export interface RoleSession {
  roleArn: string;
  /** The session policy, as JSON. */
  policy: string;
  expiresAt: number;
}

function element(name: string, ...children: string[]): string {
  return `<${name}>${children.join("")}</${name}>`;
}

/**
 * AssumeRole. Every role exists and trusts the sender's, with the first external id that it is shown. One whose
 * name starts with `missing` trusts nobody, and one with `open` asks for no id.
 */
export class Sts {
  /** By role, the external ids that it accepts. */
  readonly trust = new Map<string, (externalId?: string) => boolean>();
  private readonly sessions = new Map<string, RoleSession>();

  constructor(private readonly clock: Clock) {}

  sessionOf(accessKeyId = ""): RoleSession | undefined {
    const session = this.sessions.get(accessKeyId);
    if (session && session.expiresAt <= this.clock.now())
      throw new ServiceError("ExpiredToken", "The security token included in the request is expired", 403);
    return session;
  }

  private trusts(roleArn: string, caller: RoleSession | undefined, externalId?: string): boolean {
    if (roleArn === LOCAL_SENDER_ROLE_ARN) return caller === undefined;
    if (caller?.roleArn !== LOCAL_SENDER_ROLE_ARN || roleArn.includes("/missing")) return false;
    if (!this.trust.has(roleArn))
      this.trust.set(roleArn, (given) => roleArn.includes("/open") || given === externalId);
    return this.trust.get(roleArn)?.(externalId) === true;
  }

  private assume(form: URLSearchParams, accessKeyId?: string): string {
    const {
      RoleArn: roleArn = "",
      ExternalId,
      Policy: policy = "",
      DurationSeconds,
    } = Object.fromEntries(form);
    if (!this.trusts(roleArn, this.sessionOf(accessKeyId), ExternalId))
      throw new ServiceError(
        "AccessDenied",
        `Not authorized to perform: sts:AssumeRole on resource: ${roleArn}`,
        403,
      );
    const id = `local${randomHex(16)}`;
    const expiresAt = this.clock.now() + Number(DurationSeconds) * SECOND_MS;
    this.sessions.set(id, { roleArn, policy, expiresAt });
    const fields = {
      AccessKeyId: id,
      SecretAccessKey: "local",
      SessionToken: "local",
      Expiration: new Date(expiresAt).toISOString(),
    };
    return element("Credentials", ...Object.entries(fields).map(([name, value]) => element(name, value)));
  }

  /** STS takes a form, and answers in XML. */
  answer(body: string, accessKeyId?: string): { status: number; body: string } {
    try {
      const result = element("AssumeRoleResult", this.assume(new URLSearchParams(body), accessKeyId));
      return { status: 200, body: element("AssumeRoleResponse", result) };
    } catch (error) {
      const { status = 400, type, message } = error as ServiceError;
      const details = element("Error", element("Code", type), element("Message", message));
      return { status, body: element("ErrorResponse", details) };
    }
  }
}
