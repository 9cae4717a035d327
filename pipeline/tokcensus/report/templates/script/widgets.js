// The parts that the views share. All text goes in as text nodes, never as markup.
const PAGE_ROWS = 50;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) made.append(child);
    else if (child || child === 0) made.append(visible(child));
  }
  return made;
}

const link = (state, ...text) => element("a", { href: address(state) }, text);
const note = (...text) => element("p", { className: "note" }, text);
const button = (text, onclick) => element("button", { type: "button", onclick }, text);
const joined = (parts, separator = ", ") => parts.flatMap((part, at) => (at ? [separator, part] : [part]));
const backToReport = () => element("p", {}, element("a", { href: "#" }, "← The report"));

// A name may break after a slash or an underscore, and so need not break inside a word.
function breakable(name) {
  return name.split(/(?<=[/_])/).flatMap((part, at) => (at ? [element("wbr"), part] : [part]));
}

const repoLink = (repoId) => link({ repo: repoId }, breakable(repoId));

function ruleLink(code) {
  return element(byId(`rule-${code}`) ? "a" : "span", { href: `#rule-${code}`, className: "code" }, code);
}

function withRuleLinks(text) {
  return text.split(/\b([A-Z][A-Z0-9_]+)\b/).map((part, at) => (at % 2 && byId(`rule-${part}`) ? ruleLink(part) : part));
}

// A rule's meaning and remedy, which the report's list of rules has.
function ruleText(code) {
  const parts = byId(`rule-${code}`)?.querySelectorAll(".meaning, .remedy") ?? [];
  return [...parts].map((part) => part.cloneNode(true));
}

// A word such as `fails`, in its colour.
const verdict = (word) => element("span", { className: `verdict ${word.replace(/\W+/g, "-")}` }, word);

// On a narrow screen each row becomes a block, and its cells show their column's name.
function table(headings, rows) {
  const cell = (content, column) => {
    const made = element("td", {}, content);
    made.dataset.heading = headings[column];
    return made;
  };
  const head = element("thead", {}, element("tr", {}, headings.map((text) => element("th", {}, text))));
  return element("table", { className: "rows" }, head, element("tbody", {}, rows.map((row) => element("tr", {}, row.map(cell)))));
}

// One page of a long list, under a line that gives the whole count. A column that is empty there is left out.
function paged(state, count, noun, headings, cellsAt, onCsv) {
  const pages = Math.max(Math.ceil(count / PAGE_ROWS), 1);
  const page = Math.min(Math.max(parseInt(state.page, 10) || 1, 1), pages);
  const [start, stop] = [(page - 1) * PAGE_ROWS, Math.min(page * PAGE_ROWS, count)];
  const extent = pages > 1 ? `${thousands(start + 1)}–${thousands(stop)} of ` : "";
  const turns = () => [
    page > 1 && link({ ...state, page: page - 1 }, "Previous"),
    page < pages && link({ ...state, page: page + 1 }, "Next"),
  ];
  const total = element("strong", { id: "count", role: "status" }, extent + counted(count, noun));
  const rows = Array.from({ length: stop - start }, (_, at) => cellsAt(start + at));
  const isFilled = headings.map((_, column) => rows.some((row) => element("td", {}, row[column]).textContent));
  const filled = (cells) => cells.filter((_, column) => isFilled[column]);
  const csv = count > 0 && button("Download all as CSV", onCsv);
  return [
    element("p", { className: "controls" }, total, turns(), csv),
    count > 0 && table(filled(headings), rows.map(filled)),
    element("p", { className: "controls" }, turns()),
  ];
}

