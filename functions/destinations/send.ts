export { sendWebhook } from "./http/signed-request.ts";
