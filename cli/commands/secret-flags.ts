import { type Command, Option } from "commander";
import { nameOf, readWhole } from "../bulk/input.ts";
import { note } from "../output.ts";

export interface SecretFlags {
  secret?: string;
  secretFile?: string;
  plainSecret?: string;
  plainSecretFile?: string;
}

/** A flag's value can be read by anyone who runs ps, so each secret has a second flag that names a file. */
export function withSecretFlag(command: Command, flag: string, value: string, description: string): Command {
  const inline = new Option(`--${flag} <${value}>`, description);
  const fromFile = new Option(
    `--${flag}-file <file>`,
    "the same from a file or - for stdin, which ps does not show",
  );
  return command.addOption(inline).addOption(fromFile.conflicts(inline.attributeName()));
}

export function withSigningSecretFlags(command: Command): Command {
  withSecretFlag(command, "secret", "whsec_…", "bring your own signing secret");
  return withSecretFlag(command, "plain-secret", "text", "an existing secret of any form, used as it is");
}

/** An editor or `echo` ends a file with a line break. That one is dropped, and nothing else is. */
export async function secretFrom(
  text: string | undefined,
  path: string | undefined,
): Promise<string | undefined> {
  if (path === undefined) return text;
  const whole = await readWhole(path);
  const secret = whole.replace(/\r?\n$/, "");
  if (secret !== whole) note(`The line break that ends ${nameOf(path)} is not taken as part of the secret.`);
  return secret;
}

export async function signingSecretOf(
  flags: SecretFlags,
): Promise<{ secret?: string; plain_secret?: string }> {
  return {
    secret: flags.secretFile === undefined ? flags.secret : await readWhole(flags.secretFile),
    plain_secret: await secretFrom(flags.plainSecret, flags.plainSecretFile),
  };
}
