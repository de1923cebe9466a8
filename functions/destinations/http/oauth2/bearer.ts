import QuickLRU from "quick-lru";
import type { OAuth2Client } from "../../../model/credentials.ts";
import type { Failure } from "../../../model/outcome.ts";
import type { Clock } from "../../../model/time.ts";
import { maskText } from "../../../model/url-mask.ts";
import { cutToBytes } from "../excerpt.ts";
import type { Answer, HttpRequest } from "../exchange.ts";
import { basicLoginOf, type Post, requestToken } from "./token-request.ts";
import { type Asker, type Token, TokenSource } from "./token-source.ts";

/** The cache keeps between this many and twice as many. */
const MAX_CLIENTS = 1000;
const UNAUTHORIZED = 401;

function withoutSecrets(failure: Failure, secrets: string[]): Failure {
  const { responseBody, redirectTo } = failure;
  return {
    ...failure,
    responseBody: responseBody && cutToBytes(maskText(responseBody, secrets)),
    redirectTo: redirectTo && maskText(redirectTo, secrets),
  };
}

/** Sends requests with an OAuth2 access token. */
export class Bearer {
  private readonly sources = new QuickLRU<string, TokenSource>({ maxSize: MAX_CLIENTS });

  constructor(
    private readonly clock: Clock,
    private readonly post: Post,
  ) {}

  /** The TLS material counts, since a server may bind a token to the client certificate. */
  private sourceFor({ tenantId, tls }: HttpRequest, client: OAuth2Client): TokenSource {
    const name = JSON.stringify([tenantId, tls?.id, client]);
    const found = this.sources.get(name);
    if (found) return found;
    const source = new TokenSource(this.clock);
    this.sources.set(name, source);
    return source;
  }

  async send(request: HttpRequest, client: OAuth2Client): Promise<Answer> {
    const source = this.sourceFor(request, client);
    const asker: Asker = {
      timeoutMs: request.timeoutMs,
      deadlineAt: request.deadlineAt,
      ask: (deadlineAt) => requestToken(this.post, { ...request, deadlineAt }, client),
    };
    const used: string[] = [];
    const sendWith = async (token: Token): Promise<Answer> => {
      used.push(token.value);
      const headers = { ...request.headers, authorization: `Bearer ${token.value}` };
      const answer = await this.post({ ...request, headers });
      if (answer.status) source.noteAnswer(token, answer.status === UNAUTHORIZED);
      return answer;
    };

    const { cached } = source;
    const token = await source.get(asker);
    if ("code" in token) return { failure: token };
    let answer = await sendWith(token);
    if (answer.status === UNAUTHORIZED && token === cached) {
      const renewed = await source.replace(token, asker);
      if (renewed && "code" in renewed) return { failure: renewed };
      if (renewed) answer = await sendWith(renewed);
    }

    const { status } = answer;
    if (!answer.failure) return answer;
    const failure = withoutSecrets(answer.failure, [...used, client.clientSecret, basicLoginOf(client)]);
    if (status !== UNAUTHORIZED) return { status, failure };
    const message = "HTTP 401: the endpoint refused a new OAuth2 token";
    return { status, failure: { ...failure, code: "oauth2_token_refused", message } };
  }
}
