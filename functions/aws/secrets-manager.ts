import {
  GetSecretValueCommand,
  type GetSecretValueRequest,
  SecretsManagerClient,
  type SecretsManagerClientConfig,
} from "@aws-sdk/client-secrets-manager";
import { JsonService } from "./json-service.ts";

interface SecretValue {
  SecretString?: string;
  /** In seconds, as the protocol gives every time. */
  CreatedDate?: number;
}

export class SecretsManager extends JsonService<{ GetSecretValue: [GetSecretValueRequest, SecretValue] }> {
  constructor(config: SecretsManagerClientConfig) {
    super(new SecretsManagerClient(config).config, {
      signingName: "secretsmanager",
      contentType: "application/x-amz-json-1.1",
      target: "secretsmanager",
      command: GetSecretValueCommand,
    });
  }
}
