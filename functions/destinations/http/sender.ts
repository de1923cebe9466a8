import { once } from "../../async/once.ts";
import type { OAuth2Client } from "../../model/credentials.ts";
import type { Outcome } from "../../model/outcome.ts";
import type { Clock } from "../../model/time.ts";
import { refuseUrl } from "./address-guard.ts";
import { Connections } from "./connections.ts";
import { type Answer, exchange, type HttpRequest } from "./exchange.ts";
import type { ProxySettings } from "./proxy.ts";
import { dnsResolver, type Resolver } from "./resolver.ts";

export interface OutboundRequest extends Omit<HttpRequest, "deadlineAt" | "wantedBytes"> {
  oauth2?: OAuth2Client;
}

export interface SenderOptions {
  clock: Clock;
  resolver?: Resolver;
  proxy?: ProxySettings;
}

/**
 * Makes one attempt. Whatever the endpoint does, the result is an outcome, within the timeout. The code for
 * client TLS, OAuth2 and a proxy is loaded by the first request that needs it.
 */
export class Sender {
  private readonly clock: Clock;
  private readonly connections: Connections;
  private readonly secureContexts = once(async () => {
    const { SecureContexts } = await import("./secure-contexts.ts");
    return new SecureContexts();
  });
  private readonly bearer = once(async () => {
    const { Bearer } = await import("./oauth2/bearer.ts");
    return new Bearer(this.clock, (request) => this.post(request));
  });

  constructor({ clock, resolver = dnsResolver(), proxy }: SenderOptions) {
    this.clock = clock;
    const loadProxy =
      proxy &&
      once(async () => {
        const { EgressProxy } = await import("./proxy.ts");
        return new EgressProxy(proxy, resolver, clock);
      });
    this.connections = new Connections(resolver, loadProxy);
  }

  async send({ oauth2, ...outbound }: OutboundRequest): Promise<Outcome> {
    const startedAt = this.clock.now();
    const request = { ...outbound, deadlineAt: performance.now() + outbound.timeoutMs };
    const { status, failure } = await (oauth2
      ? (await this.bearer()).send(request, oauth2)
      : this.post(request));
    return { startedAt, endedAt: this.clock.now(), status, failure };
  }

  /** Token requests come through here too. */
  private async post(request: HttpRequest): Promise<Answer> {
    const { url, policy, tenantId, tls } = request;
    const refusal = refuseUrl(url, policy);
    if (refusal) return { failure: { code: "blocked_address", message: `Blocked: ${refusal}` } };
    const clientTls = tls && (await this.secureContexts()).get(tenantId, tls);
    if (clientTls && "code" in clientTls) return { failure: clientTls };
    return exchange({ clock: this.clock, connections: this.connections, clientTls }, request);
  }

  close(): void {
    this.connections.close();
  }
}
