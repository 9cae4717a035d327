// A list of repos: the result of a search, or those behind one row of a figure.
const MOST_FIELDS_IN_A_ROW = 6;

// A repo's own verdicts. Where its folders differ, each verdict is given.
function summaryOf({ part, places }, { kinds, kindOf }) {
  const own = places.map((at) => kinds[kindOf[part.input[at]]]).filter(Boolean);
  const under = (release) => own.flatMap((kind) => kind.outcomes.filter((text) => text.endsWith(` ${release}`)));
  return {
    repoId: part.repo_id[places[0]],
    folders: places.map((at) => part.subfolder[at]),
    downloads: part.downloads[places[0]],
    status: part.status[places[0]] ?? "ok",
    families: distinct(own.map((kind) => kind.family)),
    outcomes: INDEX.releases.map((release) => distinct(under(release).map((text) => text.split(" ")[0]))),
    changes: distinct(own.map((kind) => kind.ids_change)),
    causes: distinct(own.flatMap((kind) => kind.causes)),
    codes: distinct(own.flatMap((kind) => kind.codes.map((code, at) => [code, kind.ranks[at]])).sort(([, a], [, b]) => a - b).map(([code]) => code)),
    fields: distinct(own.flatMap((kind) => kind.fields)),
    prompts: distinct(own.map((kind) => kind.prompt)),
  };
}

// Those that were sought come first, and are marked.
function fieldsCell(fields, sought) {
  const matches = (field) => (sought.includes(fieldKey(field)) ? 2 : Number(sought.some((key) => fieldKey(field).includes(key))));
  const shown = fields.toSorted((a, b) => matches(b) - matches(a)).slice(0, MOST_FIELDS_IN_A_ROW);
  const names = shown.map((field) => (matches(field) === 2 ? element("mark", {}, field) : breakable(field)));
  return [joined(names), fields.length > shown.length && ` and ${thousands(fields.length - shown.length)} more`];
}

function listCells({ repoId, folders, downloads, status, families, outcomes, changes, causes, codes, fields, prompts }, sought) {
  const where = folders.length > 1 ? counted(folders.length, "folder") : breakable(folders[0]);
  return [
    [repoLink(repoId), folders.some(Boolean) && note(where)],
    thousands(downloads),
    families.join(", ") || status.replace("_", " "),
    ...outcomes.map((words) => joined(words.map(verdict), " ")),
    joined(changes.map((change) => verdict(change === "none" ? "same" : change)), " "),
    causes.join("; "),
    fieldsCell(fields, sought),
    prompts.join(", "),
    joined(codes.map(ruleLink), " "),
  ];
}

async function saveRepos(name, found, kinds) {
  const revisions = new Map();
  for (const number of new Set(found.map((repo) => repo.number))) {
    revisions.set(number, (await readChunk(`details-${number}`)).revision);
  }
  const columns = ["repo_id", "subfolder", "revision", "downloads", "status", "family", "outcome_v4", "outcome_v5", "ids_change", "finding_codes", "causes", "fields", "task_prompt"];
  saveCsv(name, columns, found.map((repo) => {
    const { repoId, folders, downloads, status, families, outcomes, changes, codes, causes, fields, prompts } = summaryOf(repo, kinds);
    const revision = revisions.get(repo.number)[repo.places[0]];
    return [repoId, folders.join("; "), revision, downloads, status, ...[families, ...outcomes, changes, codes, causes, fields, prompts].map((all) => all.join("; "))];
  }));
}

// The heading of a figure's row, and the test for its members.
async function figureRow({ figure, row: key }) {
  const rows = await figureRows(figure);
  const position = rows.findIndex((row) => row.key === key);
  if (position < 0) throw new Error("That figure has no such row in this crawl.");
  const row = rows[position];
  if (figure === "trend" && row.period !== INDEX.crawl) throw new Error(`Those repos are in the report of crawl ${row.period}.`);
  const { question, population, remark } = byId(`q-${figure}`).dataset;
  const share = `${thousands(row.repos)} of ${thousands(row.repo_total)} ${row.population ?? population}`;
  const heading = [
    note(element("a", { href: `#q-${figure}` }, question)),
    element("h1", { className: row.label.length > 100 ? "long" : "" }, withRuleLinks(row.label)),
    note(`${share} (${percent(row.repo_share)}).`, remark && ` ${remark}`),
  ];
  return { heading, isMember: await membersOf(figure, position, row.repos) };
}

// A URL leads to its repo's page, even if that only says that the crawl lacks it. So does the whole name of a repo.
async function searchView(state, onProgress) {
  const text = state.q?.trim() ?? "";
  if (!text || Object.keys(state).length > 1) return listView(state, onProgress);
  if (isUrl(text) && !/\s/.test(text)) return repoView({ repo: text }, onProgress);
  // With millions of names, one search is slow enough, and it puts a name in another case first.
  const [entry] = INDEX.folder || !text.includes("/") ? await entriesOf(text) : await entriesInAnyCase(text, onProgress);
  if (!entry) return listView(state, onProgress);
  const [back, ...page] = await repoView({ repo: entry.repo_id }, onProgress);
  return [back, element("p", {}, link({ ...state, page: 1 }, "All repos that match this name")), page];
}

// How many of the repos found have the very fields that were typed, and not just such letters somewhere.
function exactMatchesNote(state, found, { kinds, kindOf }) {
  const text = state.q?.trim() ?? "";
  if (!found.some((repo) => repo.exact > 0) || state.field) return null;
  const names = [commaParts(text), searchWords(text)].find((names) => kinds.some((kind) => names.every((name) => hasField(kind, fieldKey(name)))));
  const fits = kinds.map((kind) => names?.every((name) => hasField(kind, fieldKey(name))));
  const count = found.filter(({ part, places }) => places.some((at) => fits[kindOf[part.input[at]]])).length;
  if (!count) return null;
  const only = count < found.length && link({ ...state, page: null, field: names.join(", ") }, "List only those");
  return note(`Repos with exactly the ${names.length > 1 ? "fields" : "field"} ${names.join(", ")}: ${thousands(count)}. `, only);
}

async function listView(state, onProgress) {
  const title = [
    state.same ? ["Repos with the tokenizer of ", repoLink(state.same)] : "Repos",
    state.field && ` with the field “${state.field}”`,
    state.q && ` that match “${state.q}”`,
  ];
  const isNarrowed = ["figure", "same", "field", "family", "outcome", "finding"].some((key) => state[key]);
  const { heading, isMember } = state.figure ? await figureRow(state) : { heading: element("h1", {}, title), isMember: () => true };
  const [kinds, found] = await Promise.all([chunk("kinds"), findRepos(state, isMember, onProgress)]);
  const code = [state.finding, state.q?.trim().toUpperCase(), state.row?.split(":")[0]].find((text) => byId(`rule-${text}`));
  const outcomes = INDEX.releases.map((release) => `Under ${release}`);
  const headings = ["Repo", "Downloads", "Family", ...outcomes, "Id change", "Cause", "Fields", "Prompt", "Findings"];
  const sought = soughtFields([state.q, state.field].join(","));
  const cellsAt = (at) => listCells(summaryOf(found[at], kinds), sought);
  const absent = !isNarrowed && REPO_ID.test(state.q?.trim()) && state.q.includes("/") && state.q.trim();
  return [
    backToReport(),
    heading,
    code && element("div", { className: "finding" }, element("p", {}, ruleLink(code)), ruleText(code)),
    filters(state, kinds),
    exactMatchesNote(state, found, kinds),
    paged(state, found.length, "repo", headings, cellsAt, () => saveRepos(state.figure ?? "repos", found, kinds).catch(showError)),
    isNarrowed && state.q && element("p", {}, "This searches only the list that is open. ", link({ q: state.q }, "Search all repos")),
    !isNarrowed && !found.length && note(`No repo matches. This report describes ${INDEX.population}.`),
    !found.length && absent && ownerPart(absent, "absent"),
  ];
}

