/** Conditions that DynamoDB accepts, and that always or never hold. */
export const ALWAYS = "attribute_exists(pk) OR attribute_not_exists(pk)";
export const NEVER = "attribute_exists(never)";

export const edit = (file, from, to) => [{ file, from, to }];
export const clause = (name, to) =>
  edit("store/revisions.ts", new RegExp(`(const ${name} = ).*;`), `$1"${to}";`);

/** `swap` keeps its condition for every item but those of one kind. */
const unguarded = (test) =>
  edit("store/revisions.ts", "unchangedSince(record.rev, rev)", `${test} ? undefined : $&`);
export const creates = (prefix) => unguarded(`!record.rev && toItem(next).pk[0] === "${prefix}"`);
export const changes = (prefix) => unguarded(`record.rev && toItem(next).pk[0] === "${prefix}"`);
export const overwritten = (prefix) =>
  edit(
    "store/revisions.ts",
    /\{ expression, values, usually: \{ read: undefined \} \}/,
    `item.pk[0] === "${prefix}" ? undefined : $&`,
  );
