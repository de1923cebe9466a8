// What most visits never open. These are one script, because each further one would also split the code that
// it shares with the first load into more requests.

export { Catalogue } from "../catalogue/catalogue.tsx";
export { PatternWarnings } from "../catalogue/pattern-warnings.tsx";
export { TestDialog } from "../catalogue/test-dialog.tsx";
export { RecoverDialog } from "../endpoint/recover.tsx";
export { Settings } from "../endpoint/settings.tsx";
export { EndpointForm } from "../form/form.tsx";
export { ListenDialog } from "../setup/listen-dialog.tsx";
export { Setup } from "../setup/setup.tsx";
export { Signing } from "../signing/signing.tsx";
export { CurlDialog } from "../webhook/curl-dialog.tsx";
