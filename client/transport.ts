import { ReknockError } from "./error.ts";
import { restoreRawData } from "./raw-json.ts";
import type { Prepared } from "./request.ts";
import type { ClientOptions, Schemas } from "./types.ts";

const FIRST_PAUSE_MS = 500;
const MAX_PAUSE_MS = 10_000;

type Try = { answer: unknown } | { error: ReknockError; retryAfterMs: number };

export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function baseOf(url: string): string {
  const base = URL.canParse(url) ? new URL(url) : undefined;
  if (!base || !/^https?:$/.test(base.protocol) || base.search || base.hash || base.username)
    throw new TypeError("url must be a base URL, such as https://webhooks.example.com.");
  return base.href.replace(/\/+$/, "");
}

/** Sends requests, and repeats those that are safe to repeat. */
export class Transport {
  readonly #base: string;
  readonly #authorization: string;
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    const token = options.token?.trim() ?? "";
    // Left to fetch, the error would quote the token.
    if (!/^[\x20-\x7e]+$/.test(token)) throw new TypeError("token must be one line of ASCII text.");
    this.#base = baseOf(options.url);
    this.#authorization = `Bearer ${token}`;
    this.#options = options;
  }

  async send(request: Prepared, signal?: AbortSignal): Promise<unknown> {
    const { retries = 4 } = this.#options;
    for (let failures = 0; ; failures++) {
      const tried = await this.#tryOnce(request, signal);
      if ("answer" in tried) return tried.answer;
      const { status = 500 } = tried.error;
      // A 429 is the gateway's: the request was not carried out.
      const worthRepeating = status === 429 || (request.repeatable && (status >= 500 || status === 408));
      if (!worthRepeating || failures >= retries) throw tried.error;
      const backoffMs = Math.min(FIRST_PAUSE_MS * 2 ** failures, MAX_PAUSE_MS) * (0.5 + Math.random() / 2);
      await pause(Math.max(backoffMs, Math.min(tried.retryAfterMs, MAX_PAUSE_MS)), signal);
    }
  }

  async #tryOnce({ method, path, headers, body }: Prepared, signal: AbortSignal | undefined): Promise<Try> {
    signal?.throwIfAborted();
    const { timeoutMs = 35_000, fetch = globalThis.fetch } = this.#options;
    const ended = new AbortController();
    const end = (): void => ended.abort(new Error(`timed out after ${timeoutMs} ms`));
    const timer = setTimeout(end, timeoutMs);
    signal?.addEventListener("abort", end);
    try {
      const response = await fetch(this.#base + path, {
        method,
        headers: { ...headers, authorization: this.#authorization },
        body,
        // Following one would turn a POST into a GET, and call that a success.
        redirect: "manual",
        signal: ended.signal,
      });
      return this.#read(response, await response.text());
    } catch (cause) {
      signal?.throwIfAborted();
      const root = ((cause as Error).cause ?? cause) as Error & { code?: string };
      const message = `No answer from ${this.#base}: ${root.message || root.code}.`;
      return { error: new ReknockError(message, { cause }), retryAfterMs: 0 };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
    }
  }

  #read({ ok, status, headers }: Response, text: string): Try {
    const parsed = parse(text);
    if (ok && (parsed !== undefined || (text === "" && status !== 200))) {
      if (this.#options.rawData) restoreRawData(text, parsed);
      return { answer: parsed };
    }
    const body = (parsed as Schemas["Error"] | null)?.description ? (parsed as Schemas["Error"]) : undefined;
    const message = body?.description ?? `${this.#base} answered HTTP ${status}, and not as Reknock does.`;
    return {
      error: new ReknockError(message, { status, body }),
      retryAfterMs: Number(headers.get("retry-after")) * 1000 || 0,
    };
  }
}
