const utf8 = new TextEncoder();

/** One shell word. A backslash goes outside the quotes too, because fish reads it inside them. */
export function quote(text: string): string {
  return `'${text.replace(/['\\]/g, "'\\$&'")}'`;
}

/**
 * For printf's %b. What a shell or a terminal could act on when it is pasted (quotes, backslashes, tabs,
 * line ends, other control and invisible characters) is written as octal bytes.
 */
function printable(text: string): string {
  return text.replace(/(?! )['\\\p{C}\p{Z}\p{Pi}\p{Pf}]/gu, (character) =>
    Array.from(utf8.encode(character), (byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join(""),
  );
}

/** The body is piped from a shell built-in: Linux refuses to pass a program an argument over 128 KiB. */
export function curlCommand(url: string, headers: string[][], body: string, options: string[] = []): string {
  return [
    `printf '%b' '${printable(body)}' |\ncurl --include --globoff --url ${quote(url)}`,
    // To curl, `name:` means to leave the header out.
    ...headers.map(([name, value]) => `--header ${quote(value ? `${name}: ${value}` : `${name};`)}`),
    ...options,
    "--data-binary @-",
  ].join(" \\\n  ");
}
