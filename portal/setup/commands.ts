import { quote } from "../webhook/curl.ts";

interface Listening {
  apiUrl: string;
  token: string;
  forwardTo: string;
  eventTypes: string[];
}

/** Without --no-install, npx would fetch whatever package has the name, and run it with the token. */
export function listenCommand({ apiUrl, token, forwardTo, eventTypes }: Listening): string {
  const types = eventTypes.join(",");
  return [
    `REKNOCK_TOKEN=${quote(token)}`,
    `npx --no-install reknock listen ${quote(forwardTo)}`,
    `--url ${quote(apiUrl)}`,
    ...(types === "*" ? [] : [`--event-types=${quote(types)}`]),
  ].join(" \\\n  ");
}

/** With no `token`, it takes the one in the environment. */
export function postCommand(url: string, json: string, token?: string): string {
  return [
    `curl --fail-with-body ${quote(url)}`,
    `--header ${token ? quote(`Authorization: Bearer ${token}`) : '"Authorization: Bearer $REKNOCK_TOKEN"'}`,
    "--header 'Content-Type: application/json'",
    `--data ${quote(json)}`,
  ].join(" \\\n  ");
}
