// Importing the package itself on demand would put all of its commands in the bundle.
export { SendMessageBatchCommand, SendMessageCommand, SQSClient } from "@aws-sdk/client-sqs";
