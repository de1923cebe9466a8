import type { Command } from "commander";
import { DEFAULT_RETENTION_DAYS, MAX_RETENTION_DAYS } from "../../functions/config/checks.ts";
import { DEFAULT_DATA_FOLDER } from "../../local/data-folder.ts";
import { between, wholeNumber, word } from "../arguments.ts";

const days = wholeNumber(1, MAX_RETENTION_DAYS);

export function addDev(program: Command): void {
  program
    .command("dev")
    .description("run Reknock on this machine")
    .configureHelp({ showGlobalOptions: false })
    .option("--port <n>", "the port on 127.0.0.1", wholeNumber(0, 65_535), 4000)
    .option(
      "--aws-port <n>",
      "the port of the stand-ins for AWS, if not any free one",
      wholeNumber(0, 65_535),
    )
    .option("--data <dir>", "where the table and keys are kept", DEFAULT_DATA_FOLDER)
    .option("--dynamodb-endpoint <url>", "use this DynamoDB instead of the embedded one")
    .option(
      "--sweep-every <seconds>",
      "time between sweeps and between writes to the archive, and the longest between automatic pings",
      between(0.1, 86_400),
      300,
    )
    .option("--retention-days <n>", "how long history is kept", days, DEFAULT_RETENTION_DAYS)
    .option("--payload-retention-days <n>", "how long payloads are kept, if less", days)
    .option("--egress-proxy <url>", "reach endpoints through http://user:password@host:port", word)
    .option("--archive <dir>", "write every finished webhook into this folder", word)
    .option("--archive-payloads", "put the delivered bodies in the archive too")
    .option("--public-only", "refuse http and private addresses, as a deployment does")
    .option("--no-demo", "no demo tenant or receiver")
    .action(async (options) => (await import("../../local/dev.ts")).runDev(options));
}
