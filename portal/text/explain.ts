import type { ErrorCode } from "../../functions/model/outcome.ts";
import type { Explanation, Failures } from "./failures-en.ts";

/** A polled webhook's lease ran out. Its code is that of a request that timed out. */
export const isLapse = (message: string | null): boolean => !!message?.startsWith("Not acknowledged");

/** `message` is the API's own, such as "HTTP 503". Only the status, and which server failed, are read from it. */
export function explain(words: Failures, code: ErrorCode | null, message: string | null): Explanation {
  const status = Number(/^HTTP (\d+)/.exec(message ?? "")?.[1]);
  if (code === "redirect") return words.redirected(status);
  if (code !== "http_status") {
    const [what, fix] = words.codes[code ?? "network"];
    const atTokenServer = message?.startsWith("OAuth2 token request") && !code?.startsWith("oauth2");
    return [atTokenServer ? words.atTokenServer(what) : what, fix];
  }
  return [words.answered(status), words.statusFixes[status] ?? words.statusFixes[status < 500 ? 4 : 5]];
}
