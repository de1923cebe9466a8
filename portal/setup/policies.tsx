import type { VNode } from "preact";
import type { AwsType } from "../../functions/model/destination.ts";
import { type Answer, get } from "../api.ts";
import { type Resource, useResource } from "../hooks.ts";
import { orRefused } from "../log/search.ts";
import { words } from "../on-demand/words.ts";
import { Loaded, Notice } from "../ui/notices.tsx";
import { Snippet } from "./snippet.tsx";

type Destinations = Answer<"Destinations">;

export const ARN_EXAMPLES = {
  sqs: "arn:aws:sqs:us-east-1:123456789012:orders",
  eventbridge: "arn:aws:events:us-east-1:123456789012:event-bus/orders",
  role: "arn:aws:iam::123456789012:role/webhooks",
};

const readDestinations = (target_arn?: string): Promise<Destinations> =>
  get("/v1/destinations", { target_arn });

export const useDestinations = (): Resource<Destinations> =>
  useResource("destinations", () => readDestinations());

const WHOLE_ARN = /^arn:[\w-]+:\w+:[\w-]+:\d{12}:\S+$/;

const written = (policy: unknown): string => JSON.stringify(policy, null, 2);

/** What the tenant's role needs. The permission policy has a placeholder until `targetArn` is of this type. */
export function Policies({ type, targetArn = "" }: { type: AwsType; targetArn?: string }): VNode {
  const general = useDestinations();
  const exact = useResource(WHOLE_ARN.test(targetArn) ? targetArn : undefined, () =>
    orRefused(readDestinations(targetArn)),
  );
  const { setup } = words();
  return (
    <Loaded resource={general}>
      {({ trust_policy, permission_policies }) => {
        if (!permission_policies) return <Notice tone="warn">{setup.awsOff}</Notice>;
        const permission = written((exact.data?.permission_policies ?? permission_policies)[type]);
        const isFilledIn = !!exact.data && permission.includes(targetArn);
        return (
          <div class="stack roomy">
            <Snippet title={setup.trustPolicy} help={setup.trustHelp} text={written(trust_policy)} />
            <Snippet
              title={setup.permissionPolicy}
              help={`${setup.permissionHelp[type]} ${isFilledIn ? "" : setup.fillInTarget}`}
              text={permission}
            />
          </div>
        );
      }}
    </Loaded>
  );
}
