// Finds the repos that fit a search, its filters and a figure's row.
const NO_TOKENIZER = "no tokenizer read";
const CHUNKS_AHEAD = 4;

// A pasted Hub URL stands for its repo.
function withoutUrl(text) {
  const own = INDEX.endpoint && text.startsWith(`${INDEX.endpoint}/`) ? text.slice(INDEX.endpoint.length + 1) : null;
  const path = own ?? text.match(/^(?:https?:\/\/[^/]+|(?:www\.)?huggingface\.co|hf\.co|hf:\/)\/(.+)/i)?.[1];
  if (!path) return text;
  const parts = path.split(/[?#]/)[0].replace(/^models\//, "").split("/").filter(Boolean);
  return parts.slice(0, ["tree", "blob", "resolve"].includes(parts[1]) ? 1 : 2).join("/").replace(/(@.*|\.git)$/, "");
}

const isUrl = (text) => withoutUrl(text) !== text;

// A field as people type it: total, Total and <s_total> are one, and so are "due date" and due_date.
const fieldKey = (text) => text.toLowerCase().replace(/^<\/?(?:s_)?(.+)>$/, "$1").replace(/[\s_-]+/g, " ").trim();

function hasField(kind, key) {
  kind.fieldKeys ??= new Set(kind.fields.map(fieldKey));
  return kind.fieldKeys.has(key);
}

const commaParts = (text) => text.split(/[,，]/).map((part) => part.trim()).filter(Boolean);
const searchWords = (text) => text.split(/\s+/).flatMap((word) => (isUrl(word) || /^<.*>$/.test(word) ? word : commaParts(word)));

// The fields that a search may mean: each word, and each run of words between commas.
const soughtFields = (text) => distinct([...commaParts(text), ...searchWords(text)].map(fieldKey));

// What the filter on outcomes can choose of a kind.
function outcomesOf(kind) {
  const change = kind.ids_change && (kind.ids_change === "none" ? "same ids" : `other ids for ${kind.ids_change}`);
  return [...kind.outcomes, change, !kind.family && NO_TOKENIZER].filter(Boolean);
}

function searchedText(kind) {
  kind.text ??= [kind.family, kind.variant, /^[^a-z]/.test(kind.prompt) ? kind.prompt : "", ...kind.codes, ...kind.fields, ...kind.tokens].join("\n").toLowerCase();
  return kind.text;
}

// A test on each input, and on an entry that has none, for the filters of the state.
async function inputFilter(state) {
  const { kinds, kindOf, tokenizerOf } = await chunk("kinds");
  const fits = kinds.map((kind) =>
    (!state.family || kind.family === state.family)
    && (!state.finding || kind.codes.includes(state.finding))
    && (!state.field || kind.fields.includes(state.field) || commaParts(state.field).every((name) => hasField(kind, fieldKey(name))))
    && (!state.outcome || outcomesOf(kind).includes(state.outcome)));
  const twin = state.same && (await entriesOf(state.same)).find((entry) => entry.subfolder === (state.folder ?? entry.subfolder));
  const takesUnread = !state.family && !state.finding && !state.field && !state.same && (!state.outcome || state.outcome === NO_TOKENIZER);
  return (input) => input === null
    ? takesUnread
    : fits[kindOf[input]] && (!state.same || tokenizerOf[input] === tokenizerOf[twin?.input]);
}

// Gives one {number, part, places} for each repo: its chunk, and the places there of the folders that fit.
async function findRepos(state, isMember, onProgress) {
  const [{ kinds, kindOf }, fitsFilters] = await Promise.all([chunk("kinds"), inputFilter(state)]);
  const typed = searchWords(state.q ?? "");
  const [words, names] = [typed.filter((word) => !isUrl(word)), typed.filter(isUrl).map(withoutUrl)].map((all) => all.map((word) => word.toLowerCase()));
  const inKinds = words.map((word) => [word, fieldKey(word)]).map(([word, key]) => kinds.map((kind) => searchedText(kind).includes(word) || hasField(kind, key)));
  const sought = soughtFields(state.q ?? "");
  const exactFields = kinds.map((kind) => sought.filter((key) => hasField(kind, key)).length);
  const found = [];
  for (const [number, firstEntry] of INDEX.firstEntries.entries()) {
    const ahead = INDEX.firstEntries.slice(number, number + CHUNKS_AHEAD).map((_, at) => chunk(`repos-${number + at}`));
    const part = await ahead[0];
    if (!onProgress(number / INDEX.firstEntries.length)) return [];
    if (words.length) part.lowered ??= part.repo_id.map((id, at) => (part.subfolder[at] ? `${id}/${part.subfolder[at]}` : id).toLowerCase());
    part.input.forEach((input, at) => {
      if (part.is_copy[at] || !fitsFilters(input) || !isMember(firstEntry + at, input)) return;
      if (!words.every((word, place) => part.lowered[at].includes(word) || inKinds[place][kindOf[input]])) return;
      if (!names.every((name) => part.repo_id[at].toLowerCase() === name)) return;
      const isNamed = words.length === 1 && part.lowered[at].startsWith(words[0]) && part.repo_id[at].length === words[0].length;
      const [last, exact] = [found.at(-1), isNamed ? Number.MAX_VALUE : (exactFields[kindOf[input]] ?? 0)];
      if (last?.part === part && part.repo_id[last.places[0]] === part.repo_id[at]) {
        last.places.push(at);
        last.exact = Math.max(last.exact, exact);
      } else {
        found.push({ number, part, places: [at], exact, downloads: part.downloads[at] ?? -1 });
      }
    });
  }
  return state.sort === "name" ? found : found.sort((a, b) => b.exact - a.exact || b.downloads - a.downloads);
}

// The Hub ignores case.
async function entriesInAnyCase(name, onProgress) {
  const entries = await entriesOf(name);
  if (entries.length) return entries;
  const [best] = await findRepos({ q: name }, () => true, onProgress);
  const found = best?.part.repo_id[best.places[0]];
  return found?.toLowerCase() === name.toLowerCase() ? entriesOf(found) : [];
}

