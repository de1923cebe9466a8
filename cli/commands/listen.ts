import { type Command, InvalidArgumentError } from "commander";
import { word, words } from "../arguments.ts";
import type { Context } from "../context.ts";
import type { ListenFlags } from "../listen/listen.ts";
import { withSigningSecretFlags } from "./secret-flags.ts";

/** `3000`, `:3000/hooks` and `localhost:3000` are short for what they look like. */
function localUrl(typed: string): URL {
  const text = typed.trim().replace(/^:?(?=\d+(\/|$))/, "localhost:");
  const whole = text.includes("://") ? text : `http://${text}`;
  const url = URL.canParse(whole) && !text.startsWith("/") ? new URL(whole) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new InvalidArgumentError("It must be like http://localhost:3000/hooks.");
}

export function addListen(program: Command, cli: Context): void {
  const command = program
    .command("listen")
    .description("forward a tenant's webhooks to a server on this machine, until Ctrl-C")
    .argument("<local_url>", "such as http://localhost:3000/hooks", localUrl)
    .option("--event-types <types>", "such as payment.*,refund.created; all by default", words)
    .option("--format <format_key>", "how the webhooks look on the wire", word)
    .option("--ordered", "forward the events of one ordering key one at a time, in order");
  withSigningSecretFlags(command).action(async (url: URL, flags: ListenFlags) =>
    (await import("../listen/listen.ts")).listen(cli, url, flags),
  );
}
