import { HeadObjectCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import type { AwsClients } from "../aws/clients.ts";
import { awsErrorName, callAws } from "../aws/fault.ts";

/** For each try. An object is at most a few megabytes. */
const TIMEOUT_MS = 30_000;
const THROUGH = "through";

export class Bucket {
  private readonly client: S3Client;

  constructor(
    aws: AwsClients,
    private readonly name: string,
  ) {
    this.client = new S3Client({ followRegionRedirects: true, ...aws.configFor("s3", TIMEOUT_MS) });
  }

  /**
   * Stores an object unless its key is taken. `through` says where in the stream it ends. Returns that of the object
   * that has the key now, which differs if an earlier call stored it from a longer or a shorter batch.
   */
  async createOnce(Key: string, Body: Buffer, through: string): Promise<string> {
    const command = new PutObjectCommand({
      Bucket: this.name,
      Key,
      Body,
      ContentType: "application/gzip",
      Metadata: { [THROUGH]: through },
      IfNoneMatch: "*",
    });
    try {
      await callAws("PutObject", () => this.client.send(command));
      return through;
    } catch (error) {
      if (awsErrorName(error) !== "PreconditionFailed") throw error;
      return this.endOf(Key);
    }
  }

  private async endOf(Key: string): Promise<string> {
    const command = new HeadObjectCommand({ Bucket: this.name, Key });
    const through = (await callAws("HeadObject", () => this.client.send(command))).Metadata?.[THROUGH];
    if (!through) throw new Error(`${Key} is in the archive's bucket, but the archive did not write it`);
    return through;
  }
}
