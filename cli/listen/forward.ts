import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { Message } from "../../client/index.ts";

const EXCERPT_LENGTH = 200;

/** `error` is set unless it was a 2xx. */
export interface Answer {
  status: number | null;
  error: string | null;
  duration_ms: number;
}

async function excerptOf(response: IncomingMessage): Promise<string> {
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) {
    text += chunk;
    if (text.length >= EXCERPT_LENGTH) break;
  }
  return text.slice(0, EXCERPT_LENGTH).trim();
}

/** Through `node:http`, since `fetch` adds headers of its own and refuses some ports. No redirect is followed. */
export async function forward(
  url: URL,
  { headers, body }: Message,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
): Promise<Answer> {
  const startedAt = Date.now();
  const answer = (status: number | null, error: string | null): Answer => ({
    status,
    error,
    duration_ms: Date.now() - startedAt,
  });
  // A new connection each time: a server that restarts on every save leaves dead ones behind.
  const options = { method: "POST", headers, signal, agent: false };
  const request = (url.protocol === "https:" ? https : http).request(url, options);
  const timer = setTimeout(() => request.destroy(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs);
  try {
    // A failure after the answer has begun is met while its body is read.
    request.on("error", () => undefined).end(body);
    const [response] = (await once(request, "response")) as [IncomingMessage];
    const status = response.statusCode ?? 0;
    if (status >= 200 && status < 300) return answer(status, null);
    const detail = response.headers.location ?? (await excerptOf(response).catch(() => ""));
    return answer(status, `HTTP ${status} ${detail}`.trim());
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return answer(
      null,
      code === "ECONNREFUSED" ? `nothing is listening at ${url.host}` : message || String(code),
    );
  } finally {
    clearTimeout(timer);
    request.destroy();
  }
}
