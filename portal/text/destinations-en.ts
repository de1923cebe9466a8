export const DESTINATIONS_EN = {
  types: { http: "HTTP request", poll: "Polling", sqs: "SQS queue", eventbridge: "EventBridge bus" },
  polled: "No URL: your program polls for events",
  setup: "Setup",
  seeSetup: "See the policies",
  listen: "Receive on localhost",
  inOrder: "Events with the same ordering key go one at a time, in order.",
  idle: (duration: string) => `Temporary: it is deleted once it has not been polled for ${duration}.`,
};

/** What replaces the portal's words, at the same paths, for an endpoint that has no server of its own. */
export const REWORDING_EN = {
  poll: {
    signing: { passUrl: "Pass empty text as the URL." },
    failures: {
      answered: (): string => "Acknowledged",
      codes: {
        timeout: [
          "Not acknowledged in time",
          "Your program polled it, and did not acknowledge it within the lease. Acknowledge as soon as it is stored, or ask for a longer lease_seconds.",
        ],
      },
    },
    flow: {
      waits: { queued: ["Waiting for a poll", "It waits for your program to poll, for up to 7 days."] },
    },
    endpoint: {
      testQueued: "The test event is waiting for a poll",
      answeredIn: (): string => "Your program acknowledged it.",
    },
    form: { advanced: "Filter", formatHelp: "The body and headers that your program expects." },
    webhook: {
      delivered: "Your program acknowledged this webhook.",
      reasons: { held_too_long: "It was not acknowledged within 7 days." },
      risks: {
        delivered: "It was already acknowledged. Your program will get the same body and webhook-id again.",
        underWay: "A replay of it is already waiting. With another, your program may get it twice.",
      },
    },
  },
  aws: {
    signing: { passUrl: "Pass the target's ARN as the URL." },
    failures: { answered: (): string => "Accepted by AWS" },
    flow: {
      advice: {
        CATCHING_UP: "The target works again. What waited for it is going out now, oldest first.",
        PENDING: "Events are held for up to 7 days, until a test reaches the target.",
      },
      reasons: {
        capacity: "AWS refused requests when we sent more at once, so we send fewer for now.",
        slow: "AWS often takes over 5 seconds to answer.",
      },
      automatic: "Once the target works, what is waiting goes out by itself. You need not resend it.",
      onSchedule:
        "Once the target works, held events go out by themselves, and retries keep to their schedule.",
      waits: {
        pending: ["Held: not verified", "Held until a test reaches the target. It then goes out by itself."],
      },
      maybeSooner: "If the target stops working and comes back, we also try at once.",
    },
    endpoint: { answeredIn: (_status: number, duration: string) => `AWS accepted it in ${duration}.` },
    form: {
      advanced: "Retries and filter",
      catch_up: "When the target works again, retry what failed at once",
      max_concurrencyHelp: "Even with no limit, we slow down if AWS throttles us.",
      formatHelp: "The body and headers that your program expects.",
      verify: "Hold events until a new target or role passes a test",
    },
    webhook: {
      delivered: "AWS accepted this webhook for your queue or bus.",
      testFirst: "To check the role and the target at no risk, send a test event first.",
      risks: {
        delivered: "It was already delivered. The target will get the same body and webhook-id again.",
        underWay: "A replay of it is already under way. With another, the target may get it twice.",
      },
    },
  },
};
