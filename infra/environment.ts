import { Token } from "aws-cdk-lib";
import type { Environment, SettingsInput } from "../functions/config/config.ts";
import type { Resources } from "./roles.ts";

const MAX_ENVIRONMENT_BYTES = 4096;
/** For a name, URL or ARN that CloudFormation fills in. A queue's URL, the longest on average, is at most 138. */
const UNRESOLVED_BYTES = 140;

/** Lambda measures the variables as JSON. */
function sizeOf(environment: Environment): number {
  const filledIn = Object.entries(environment).map(([name, value]) => [
    name,
    name !== "REKNOCK_SETTINGS" && Token.isUnresolved(value) ? "x".repeat(UNRESOLVED_BYTES) : value,
  ]);
  return Buffer.byteLength(JSON.stringify(Object.fromEntries(filledIn)));
}

export function checkSize<Variables extends Environment>(environment: Variables): Variables {
  const excessBytes = sizeOf(environment) - MAX_ENVIRONMENT_BYTES;
  if (excessBytes > 0) {
    throw new Error(
      `Reknock's settings are ${excessBytes} bytes too large for the 4 KB that Lambda allows an environment. ` +
        "Shorten portal.embedOrigins or privateRanges.",
    );
  }
  return environment;
}

export function environmentOf(
  instance: string,
  { storage, queues }: Resources,
  settings: SettingsInput,
): Environment {
  return checkSize({
    REKNOCK_INSTANCE: instance,
    REKNOCK_TABLE: storage.table.tableName,
    REKNOCK_TIMERS_QUEUE_URL: queues.timers.queueUrl,
    REKNOCK_TIMERS_QUEUE_ARN: queues.timers.queueArn,
    REKNOCK_BULK_QUEUE_URL: queues.bulk.queueUrl,
    REKNOCK_BULK_QUEUE_ARN: queues.bulk.queueArn,
    REKNOCK_INGEST_DEAD_LETTER_QUEUE_URL: queues.ingestDeadLetters.queueUrl,
    ...(queues.fifo && { REKNOCK_FIFO_DEAD_LETTER_QUEUE_URL: queues.fifo.deadLetters.queueUrl }),
    REKNOCK_SCHEDULE_GROUP: queues.scheduleGroup.ref,
    REKNOCK_SCHEDULER_ROLE_ARN: queues.schedulerRole.roleArn,
    REKNOCK_ADMIN_TOKEN_SECRET: storage.adminToken.secretArn,
    REKNOCK_ENCRYPTION_KEY_SECRET: storage.encryptionKey.secretArn,
    REKNOCK_SETTINGS: JSON.stringify(settings),
  });
}
