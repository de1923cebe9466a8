import type { Failure } from "../../../model/outcome.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../../model/time.ts";
import type { Grant } from "./token-request.ts";

/**
 * The wait before the token server is asked again, by how many times in a row it has failed or its token has been
 * refused. The last is shorter than the gap between an endpoint's checks, so each check asks for itself.
 */
const WAITS_MS = [0, 1, 2, 4, 8].map((seconds) => seconds * SECOND_MS);
const MAX_RETRY_AFTER_MS = MINUTE_MS;
/** A token is renewed for the last tenth of its life, or for this long if that is less. */
const MAX_RENEWAL_MS = MINUTE_MS;

export interface Token {
  value: string;
  renewAt: number;
  expiresAt: number;
  /** Whether the endpoint's first answer to it has been noted. */
  tried?: true;
}

/** One attempt's side of a token request. Its times are on the clock of `performance.now()`. */
export interface Asker {
  timeoutMs: number;
  deadlineAt: number;
  ask(deadlineAt: number): Promise<Grant | Failure>;
}

/** Undefined if it ran out of time that was too short to judge the server by. */
type Fetched = Token | Failure | undefined;

const LATE: Failure = {
  code: "oauth2_unavailable",
  message: "OAuth2 token request: no token within the timeout",
};

function byDeadline(fetching: Promise<Fetched>, deadlineAt: number): Promise<Fetched> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<Failure>((resolve) => {
    timer = setTimeout(resolve, Math.max(deadlineAt - performance.now(), 0), LATE);
  });
  return Promise.race([fetching, late]).finally(() => clearTimeout(timer));
}

/**
 * One client's token, shared by all its attempts in this process. The attempt that starts a token request always
 * waits for it, so nothing is left running when Lambda freezes.
 */
export class TokenSource {
  private token?: Token;
  private fetching?: Promise<Fetched>;
  private setbacks = 0;
  private holdOff?: { until: number; failure?: Failure };

  constructor(private readonly clock: Clock) {}

  /** The token that is at hand, unless it has expired. */
  get cached(): Token | undefined {
    return this.token && this.clock.now() < this.token.expiresAt ? this.token : undefined;
  }

  async get(asker: Asker): Promise<Token | Failure> {
    const { cached } = this;
    if (!cached) return this.heldOff()?.failure ?? this.fetch(asker);
    if (this.clock.now() < cached.renewAt || this.fetching || this.heldOff()) return cached;
    // The old token still works, so half of the time is kept for using it.
    await this.start(asker, asker.deadlineAt - asker.timeoutMs / 2);
    return this.cached ?? this.get(asker);
  }

  /** Another in place of one that got a 401. Undefined if new ones have just been refused as well. */
  async replace(refused: Token, asker: Asker): Promise<Token | Failure | undefined> {
    if (this.cached && this.cached !== refused) return this.cached;
    const holdOff = this.heldOff();
    return holdOff ? holdOff.failure : this.fetch(asker);
  }

  /** An endpoint that refuses every token must not cause a token request for each attempt. */
  noteAnswer(token: Token, refused: boolean): void {
    if (token.tried) return;
    token.tried = true;
    if (refused) this.setBack();
    else this.setbacks = 0;
  }

  private heldOff(): { failure?: Failure } | undefined {
    const { until = 0, failure } = this.holdOff ?? {};
    const leftMs = until - this.clock.now();
    if (leftMs <= 0) return undefined;
    return { failure: failure?.retryAfterMs ? { ...failure, retryAfterMs: leftMs } : failure };
  }

  private setBack(failure?: Failure): void {
    const waitMs = WAITS_MS[Math.min(this.setbacks++, WAITS_MS.length - 1)] ?? 0;
    const askedMs = Math.min(failure?.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS);
    this.holdOff = { until: this.clock.now() + Math.max(waitMs, askedMs), failure };
  }

  private async fetch(asker: Asker): Promise<Token | Failure> {
    if (!this.fetching) return (await this.start(asker, asker.deadlineAt)) ?? LATE;
    return (await byDeadline(this.fetching, asker.deadlineAt)) ?? this.fetch(asker);
  }

  private start(asker: Asker, deadlineAt: number): Promise<Fetched> {
    const askedAt = this.clock.now();
    const isRushed = deadlineAt - performance.now() < asker.timeoutMs / 4;
    const keep = (result: Grant | Failure): Fetched => {
      if ("code" in result) {
        if (isRushed && result.code === "oauth2_unavailable") return undefined;
        this.setBack(result);
        return result;
      }
      const expiresAt = askedAt + result.lifeMs;
      const renewAt = expiresAt - Math.min(result.lifeMs / 10, MAX_RENEWAL_MS);
      this.token = { value: result.accessToken, renewAt, expiresAt };
      return this.token;
    };
    this.fetching = asker
      .ask(deadlineAt)
      .then(keep)
      .finally(() => {
        this.fetching = undefined;
      });
    return this.fetching;
  }
}
