import type { Command } from "commander";
import type { Input } from "../../client/index.ts";
import { word } from "../arguments.ts";
import { readBytes, readWhole } from "../bulk/input.ts";
import { confirm } from "../confirm.ts";
import type { Context } from "../context.ts";
import { UsageError } from "../exit.ts";
import { printFields, printLines } from "../output.ts";
import { secretFrom, withSecretFlag } from "./secret-flags.ts";

interface Files {
  cert?: string;
  key?: string;
  pfx?: string;
  passphrase?: string;
  passphraseFile?: string;
}

async function materialOf(files: Files): Promise<Omit<Input<"putClientCertificate">, "certificate_key">> {
  const { cert, key, pfx } = files;
  if (Boolean(pfx) === Boolean(cert ?? key)) throw new UsageError("Give either --cert and --key, or --pfx.");
  return {
    cert: cert && (await readWhole(cert)),
    key: key && (await readWhole(key)),
    pfx: pfx && (await readBytes(pfx)).toString("base64"),
    passphrase: await secretFrom(files.passphrase, files.passphraseFile),
  };
}

export function addCertificates(program: Command, cli: Context): void {
  const certificates = program
    .command("certificates")
    .description("manage the platform's client certificates, for mTLS");

  const put = certificates
    .command("put <certificate_key>")
    .description("save a certificate, or renew it for every endpoint that uses it")
    .option("--cert <file>", "the certificate and its chain, in PEM", word)
    .option("--key <file>", "its private key, in PEM", word)
    .option("--pfx <file>", "both, in a PKCS #12 file (.pfx or .p12)", word);
  withSecretFlag(put, "passphrase", "text", "the PKCS #12 file's passphrase").action(
    async (certificate_key: string, files: Files) => {
      const request = { certificate_key, ...(await materialOf(files)) };
      const saved = await (await cli.connect("change")).putClientCertificate(request);
      const { cert: _, ...fields } = saved;
      await cli.show(saved, () => printFields(fields));
    },
  );

  certificates
    .command("list")
    .description("list the certificates, and when each expires")
    .action(async () =>
      cli.showRows((await (await cli.connect("read")).listClientCertificates()).data, "certificates", {
        CERTIFICATE: (row) => row.certificate_key,
        "EXPIRES (UTC)": (row) => row.expires_at,
        SUBJECT: (row) => row.subject,
        ISSUER: (row) => row.issuer,
      }),
    );

  certificates
    .command("get <certificate_key>")
    .description("show a certificate, with its PEM; its key is never shown")
    .action(async (certificate_key: string) => {
      const certificate = await (await cli.connect("read")).getClientCertificate({ certificate_key });
      const { cert = "", ...fields } = certificate;
      await cli.show(certificate, async () => {
        await printFields(fields);
        await printLines(`\n${cert.trimEnd()}`);
      });
    });

  certificates
    .command("delete <certificate_key>")
    .description("delete a certificate that no subscription uses")
    .option("-y, --yes", "do not ask")
    .action(async (certificate_key: string, options: { yes?: boolean }) => {
      const client = await cli.connect("change");
      await confirm(`Delete the certificate ${certificate_key} and its key?`, options);
      await client.deleteClientCertificate({ certificate_key });
      await cli.say({ certificate_key, deleted: true }, `Deleted the certificate ${certificate_key}.`);
    });
}
