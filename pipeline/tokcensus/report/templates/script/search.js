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

const searchWords = (text) => text.split(/\s+/).filter(Boolean).map((word) => withoutUrl(word).toLowerCase());

// What the filter on outcomes can choose of a kind.
function outcomesOf(kind) {
  const change = kind.ids_change && (kind.ids_change === "none" ? "same ids" : `other ids for ${kind.ids_change}`);
  return [...kind.outcomes, change, !kind.family && NO_TOKENIZER].filter(Boolean);
}

function searchedText(kind) {
  kind.text ??= [kind.family, kind.variant, kind.prompt, ...kind.codes, ...kind.fields, ...kind.tokens].join("\n").toLowerCase();
  return kind.text;
}

// A test on each input, and on an entry that has none, for the filters of the state.
async function inputFilter(state) {
  const { kinds, kindOf, tokenizerOf } = await chunk("kinds");
  const fits = kinds.map((kind) =>
    (!state.family || kind.family === state.family)
    && (!state.finding || kind.codes.includes(state.finding))
    && (!state.field || kind.fields.includes(state.field))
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
  const words = searchWords(state.q ?? "");
  // A word such as <s_total> also finds the field total.
  const inKinds = words.map((word) => {
    const field = word.match(/^<\/?(?:s_)?(.+)>$/)?.[1];
    return kinds.map((kind) => searchedText(kind).includes(word) || (field && kind.fields.some((own) => own.toLowerCase() === field)));
  });
  const found = [];
  for (const [number, firstEntry] of INDEX.firstEntries.entries()) {
    const ahead = INDEX.firstEntries.slice(number, number + CHUNKS_AHEAD).map((_, at) => chunk(`repos-${number + at}`));
    const part = await ahead[0];
    if (!onProgress(number / INDEX.firstEntries.length)) return [];
    if (words.length) part.lowered ??= part.repo_id.map((id, at) => (part.subfolder[at] ? `${id}/${part.subfolder[at]}` : id).toLowerCase());
    part.input.forEach((input, at) => {
      if (part.is_copy[at] || !fitsFilters(input) || !isMember(firstEntry + at, input)) return;
      if (!words.every((word, place) => part.lowered[at].includes(word) || inKinds[place][kindOf[input]])) return;
      const last = found.at(-1);
      if (last?.part === part && part.repo_id[last.places[0]] === part.repo_id[at]) last.places.push(at);
      else found.push({ number, part, places: [at], rank: rankOf(part, at, words) });
    });
  }
  return state.sort === "name" ? found : found.sort((a, b) => b.rank - a.rank);
}

// By downloads, after a repo that the search names exactly.
function rankOf(part, at, words) {
  const isNamed = words.length === 1 && part.lowered[at].startsWith(words[0]) && part.repo_id[at].length === words[0].length;
  return isNamed ? Number.MAX_VALUE : (part.downloads[at] ?? -1);
}

