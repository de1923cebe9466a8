// What most visits never open. These are one script, because each further one would also split the code that
// it shares with the first load into more requests.

export { RecoverDialog } from "../endpoint/recover.tsx";
export { Settings } from "../endpoint/settings.tsx";
export { EndpointForm } from "../form/form.tsx";
export { Signing } from "../signing/signing.tsx";
export { CurlDialog } from "../webhook/curl-dialog.tsx";
