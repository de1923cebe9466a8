// What a spreadsheet does to text that looks like something else, and how that is prevented or noticed.

const MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";

/** Formulas, error values, numbers, times, dates and words that stand for a value. */
const NOT_TEXT = new RegExp(
  String.raw`^['\s]*([=+\-@#]|([(.,$€£]*\d[\d\s.,:/e+%()-]*([ap]m)?|(\d+[ /-]?)?${MONTH}[ /-]?[\d ,/-]+|\d+[ /-]?${MONTH}|true|false|null|\\N)\s*$)`,
  "i",
);

/** After an apostrophe, a spreadsheet neither runs a cell nor converts it. */
export function markAsText(text: string): string {
  return NOT_TEXT.test(text) ? `'${text}` : text;
}

/** Undoes `markAsText`, and `="0012"`, which is how other exports do the same. */
export function unmark(cell: string): string {
  if (cell.startsWith("'") && NOT_TEXT.test(cell)) return cell.slice(1);
  return /^="([^"]*)"$/.exec(cell)?.[1] ?? cell;
}

const DAMAGE: [RegExp, string][] = [
  [/^-?\d([.,]\d+)?E[+-]\d{2,3}$/i, "a number that a spreadsheet has shortened, such as 1.2E+11"],
  [
    /^(\d+[.,]0+|\d{1,3}([,\u00a0\u202f]\d{3})+(\.0+)?)$/,
    "a whole number that has been formatted, such as 1,042 or 1042.0",
  ],
  // A spreadsheet keeps 15 digits. Fewer zeros than these are too often real.
  [/^\d{15}0{3,}$/, "a long number whose last digits a spreadsheet has turned into zeros"],
  [/^(#(N\/A|[A-Z/0]+[!?]|#+)|Err:\d{3})$/, "a spreadsheet's error value, such as #NAME?"],
];

/** The original cannot be had back from any of these. */
export function damageTo(cell: string): string | undefined {
  return DAMAGE.find(([pattern]) => pattern.test(cell))?.[1];
}
