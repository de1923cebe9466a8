import { createSecureContext } from "node:tls";
import { once } from "../async/once.ts";

/** Node's usual TLS settings. Given none, it makes them anew for each connection. */
export const usualTls = once(() => createSecureContext());
