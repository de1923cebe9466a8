/** How to receive without a public URL. */
export const SETUP_EN = {
  types: {
    http: "We send each event to your server.",
    poll: "Your program asks us for events. It needs no public address.",
    sqs: "We put each event in a queue in your AWS account.",
    eventbridge: "We put each event on a bus in your AWS account.",
  },
  targetHelp: {
    sqs: "A standard or FIFO queue. Only a FIFO queue keeps events in order for its readers.",
    eventbridge:
      "Events have the source reknock, and their type as detail-type. A bus does not keep them in order.",
  },
  roleHelp: "Create an IAM role with the two policies above, and paste its ARN here.",
  roleChanged: "Its policies are under Setup. A new target needs a new permission policy.",
  policies: "Policies for your IAM role",
  externalId: "External ID",
  trustPolicy: "Trust policy",
  trustHelp:
    "It lets us assume the role, and only on your behalf. We refuse a role that does not require this external ID.",
  permissionPolicy: "Permission policy",
  permissionHelp: {
    sqs: "It lets the role send to your queue, and use the queue's KMS key if it has one.",
    eventbridge: "It lets the role find your bus and send to it, and use the bus's KMS key if it has one.",
  },
  fillInTarget: "It has a placeholder until the target's ARN is filled in.",
  awsOff: "We do not deliver to AWS accounts at present.",
  polling: "Poll and acknowledge",
  pollingHelp:
    "Events wait here for up to 7 days. Put an API token for your account in REKNOCK_TOKEN; ask us if you have none. Several programs can share this endpoint.",
  useLink: "Use this link's token, just to try it",
  poll: "1. Ask for events",
  pollHelp:
    "It gives the oldest, each with its webhook_key, headers and body. No other poll gets them for lease_seconds.",
  ack: "2. Acknowledge them",
  ackHelp:
    "Once an event is stored, put its webhook_key in place of WEBHOOK_KEY. One that is not acknowledged in time comes again.",
  listenHelp:
    "This forwards your real events, signed, to a server on your computer. It adds an endpoint that accepts examples too, and that goes when the command stops. Your other endpoints are not affected.",
  listenNeeds:
    "Run it in bash or zsh, in a project that has the reknock package. Ask us for the package if you do not have it.",
  forwardTo: "Forward to",
  badForward: "Enter your server's URL, such as http://localhost:3000/hooks.",
  holdsToken: "The command holds this link's token",
  keepPrivate: "Whoever has it can do all that you can here, so do not share or commit it.",
  endsWithLink: "It stops working when the link is revoked or expires",
  signed: {
    poll: "Each polled webhook has these headers in its headers field, and the signed text in body.",
    sqs: "The signed text is the message's body. The webhook- headers are message attributes, and a format's own are in the attribute reknock-headers, as JSON. If content-transfer-encoding is base64, decode the body first.",
    eventbridge:
      "The headers are in detail.headers, and the signed text is in detail.body. Do not verify detail.json, which is there for your rules.",
  },
};
