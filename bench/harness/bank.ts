import { listenSecurely, selfSigned, serverCertificate } from "./certificates.ts";
import { type Receiver, startReceiver } from "./receiver.ts";

/** Endpoints that ask more of a sender. */
export interface Bank {
  /** It demands the certificate in `tls`. */
  mutual: Receiver;
  tls: { ca: string; cert: string; key: string };
  tokenUrl: string;
  close(): Promise<void>;
}

export async function startBank(): Promise<Bank> {
  const { cert, key } = selfSigned("client");
  // About as long as a signed JWT.
  const grant = JSON.stringify({ access_token: "t".repeat(800), token_type: "Bearer", expires_in: 3600 });
  const [mutual, issuer] = await Promise.all([
    startReceiver({ ca: cert, requestCert: true }),
    listenSecurely((_request, response) => response.end(grant)),
  ]);
  return {
    mutual,
    tls: { ca: serverCertificate().cert, cert, key },
    tokenUrl: `${issuer.url}/token`,
    async close() {
      await Promise.all([mutual.close(), issuer.close()]);
    },
  };
}
