// The part of a repo's page on its base, its origins and its custom tokens.
const BASES = {
  "declared base model": "It declares this base.",
  "stock tokenizer": "It has the whole vocabulary of this stock tokenizer, which other models share, so that need not be its parent.",
};

// A base may lie outside the crawl, and then has no page of its own.
async function baseLink(repoId) {
  return (await entriesOf(repoId)).length ? repoLink(repoId) : [breakable(repoId), " (not in this crawl)"];
}

function someOf({ values, count }) {
  const chips = joined(values.map((value) => element("span", {}, value)), " ");
  return element("p", { className: "chips" }, chips, count > values.length && ` and ${thousands(count - values.length)} more`);
}

async function basePart({ base, base_subfolder, basis, unread_base }) {
  const none = basis === "is a stock tokenizer" ? "It is itself a stock tokenizer." : "Its base is not known.";
  return [
    element("h3", {}, "Base"),
    element("p", {}, base ? [await baseLink(base), base_subfolder && `, in ${base_subfolder}`, ". ", BASES[basis] ?? `(${basis})`] : none),
    unread_base && note(`A base that it declares could not be used: ${unread_base}. It may be missing, gated or circular, have no tokenizer, or lie outside a local crawl.`),
  ];
}

async function originsPart({ origins }) {
  const rows = await Promise.all(origins.map(async (row) => [
    row.trait === "tag" ? "tags" : row.trait,
    someOf(row),
    row.origin === "inherited" ? ["inherited from ", await baseLink(row.from)] : row.origin.replace("introduced", "introduced here"),
  ]));
  return rows.length > 0 && [element("h3", {}, "Where its traits came from"), table(["Trait", "Value", "Origin"], rows)];
}

function purposesPart({ basis, purposes, is_traced }) {
  const isKnown = basis !== "unknown";
  if (!is_traced || (!isKnown && !purposes.length)) return null;
  return [
    element("h3", {}, isKnown ? "Custom tokens" : "Added tokens, which may be custom"),
    purposes.length ? table(["Purpose", "Tokens"], purposes.map((row) => [row.purpose, someOf(row)])) : element("p", {}, "None."),
  ];
}

async function ancestryParts(entry) {
  const ancestry = await record("ancestries", entry.ancestry);
  return [await basePart(ancestry), purposesPart(ancestry), await originsPart(ancestry)];
}

