import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** On every item and every timer. A release must read all earlier formats, and refuses later ones. */
export const FORMAT_VERSION = 2;
