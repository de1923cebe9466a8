// Stands where Lambda's runtime does: loads a bundle, and calls its handler with each event that it is sent.
import dns from "node:dns/promises";
import { pathToFileURL } from "node:url";

// In place of /etc/resolv.conf, which a test cannot give one process.
dns.Resolver = class extends dns.Resolver {
  constructor(options) {
    super(options);
    this.setServers([process.env.NAME_SERVER]);
  }
};

const [file, name] = process.env._HANDLER.split(".");
const bundle = await import(pathToFileURL(`${file}.mjs`));

process.on("message", ({ id, event, deadlineAt }) =>
  bundle[name](event, { getRemainingTimeInMillis: () => deadlineAt - Date.now() }).then(
    (result) => process.send({ id, result }),
    (error) => process.send({ id, error: error.stack }),
  ),
);
process.on("disconnect", () => process.exit());
