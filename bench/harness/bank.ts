import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listen } from "../../local/listen.ts";
import { type Receiver, startReceiver } from "./receiver.ts";

/** Endpoints that ask more of a sender. */
export interface Bank {
  /** Trusted by a process that has `caFile` as its NODE_EXTRA_CA_CERTS. */
  secure: Receiver;
  caFile: string;
  /** It demands the certificate in `tls`. */
  mutual: Receiver;
  tls: { ca: string; cert: string; key: string };
  tokenUrl: string;
  close(): Promise<void>;
}

function selfSigned(folder: string, name: string): { cert: string; key: string } {
  const files = `-keyout ${name}.key -out ${name}.pem`;
  const command = `req -x509 -newkey rsa:2048 -nodes ${files} -subj /CN=${name} -addext subjectAltName=IP:127.0.0.1`;
  execFileSync("openssl", command.split(" "), { cwd: folder, stdio: "ignore" });
  const read = (ending: string): string => readFileSync(join(folder, name + ending), "utf8");
  return { cert: read(".pem"), key: read(".key") };
}

export async function startBank(): Promise<Bank> {
  const folder = mkdtempSync(join(tmpdir(), "reknock-bench-"));
  const [server, client] = [selfSigned(folder, "server"), selfSigned(folder, "client")];
  // About as long as a signed JWT.
  const grant = JSON.stringify({ access_token: "t".repeat(800), token_type: "Bearer", expires_in: 3600 });
  const [secure, mutual, issuer] = await Promise.all([
    startReceiver(server),
    startReceiver({ ...server, ca: client.cert, requestCert: true }),
    listen(createServer((_request, response) => response.end(grant))),
  ]);
  return {
    secure,
    caFile: join(folder, "server.pem"),
    mutual,
    tls: { ca: server.cert, ...client },
    tokenUrl: `${issuer.url}/token`,
    async close() {
      await Promise.all([secure.close(), mutual.close(), issuer.close()]);
      rmSync(folder, { recursive: true });
    },
  };
}
