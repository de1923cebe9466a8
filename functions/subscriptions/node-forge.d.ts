/** The part of node-forge that `pfx.ts` uses. */
declare module "node-forge" {
  namespace forge {
    interface Asn1 {
      value: Asn1[];
    }
    interface Bag {
      type: string;
      key?: object | null;
      cert?: object | null;
      asn1?: Asn1;
    }
    interface Pfx {
      safeContents: { safeBags: Bag[] }[];
    }
    const asn1: {
      fromDer(bytes: string, options: { parseAllBytes: boolean }): Asn1;
      toDer(value: Asn1): { getBytes(): string };
    };
    const pki: {
      oids: { certBag: string };
      privateKeyToPem(key: object): string;
      certificateToPem(certificate: object): string;
    };
    const pkcs12: { pkcs12FromAsn1(file: Asn1, strict: boolean, passphrase: string): Pfx };
  }
  export default forge;
}
