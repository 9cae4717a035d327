// The filters above a list. They stay in the page as the list changes, or typing in one would start anew at each key.
const filterBar = element("p", { className: "controls filters" });
const MOST_SUGGESTED_FIELDS = 500;

function commonestFields(kinds) {
  const counts = new Map();
  for (const field of kinds.flatMap((kind) => kind.fields)) counts.set(field, (counts.get(field) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, MOST_SUGGESTED_FIELDS);
}

// A run of changes to one filter is one step for Back.
function applyFilter(key, value) {
  const target = address({ q: "", ...currentState(), page: null, [key]: value || null });
  const continues = history.state?.filter === key;
  if (!continues) rememberPlace();
  history[continues ? "replaceState" : "pushState"]({ filter: key }, "", target);
  route();
}

function fillFilterBar(kinds) {
  const option = (value, text) => element("option", { value }, text ?? value);
  const select = (key, choices, unset = "any") =>
    element("select", { id: `filter-${key}`, onchange: ({ target }) => applyFilter(key, target.value) }, option("", unset), choices.map((value) => option(value)));
  const oninput = ({ target }) => applyFilter("field", target.value);
  const field = element("input", { id: "filter-field", type: "search", placeholder: "total, date", autocomplete: "off", oninput });
  field.setAttribute("list", "fields");
  const controls = {
    Family: select("family", distinct(kinds.map((kind) => kind.family)).sort()),
    Outcome: select("outcome", distinct([...kinds.flatMap(outcomesOf), NO_TOKENIZER]).sort()),
    Finding: select("finding", distinct(kinds.flatMap((kind) => kind.codes)).sort()),
    Field: field,
    Sort: select("sort", ["name"], "relevance"),
  };
  filterBar.append(...Object.entries(controls).map(([name, control]) => element("label", {}, name, control)));
  filterBar.append(element("datalist", { id: "fields" }, commonestFields(kinds).map((name) => option(name))));
}

function filters(state, { kinds }) {
  if (!filterBar.hasChildNodes()) fillFilterBar(kinds);
  for (const control of filterBar.querySelectorAll("select, input")) {
    const value = state[control.id.replace("filter-", "")] ?? "";
    if (control.options && ![...control.options].some((option) => option.value === value)) control.append(element("option", { value }, value));
    if (control.value !== value) control.value = value;
  }
  return filterBar;
}

