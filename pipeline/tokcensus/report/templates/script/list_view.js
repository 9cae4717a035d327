// A list of repos: the result of a search, or those behind one row of a figure.
const distinct = (values) => [...new Set(values)].filter(Boolean);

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
    codes: distinct(own.flatMap((kind) => kind.codes)),
  };
}

function listCells({ repoId, folders, downloads, status, families, outcomes, changes, codes }) {
  const where = folders.length > 1 ? counted(folders.length, "folder") : breakable(folders[0]);
  return [
    [repoLink(repoId), folders.some(Boolean) && note(where)],
    thousands(downloads),
    families.join(", ") || status.replace("_", " "),
    ...outcomes.map((words) => joined(words.map(verdict), " ")),
    joined(changes.map((change) => verdict(change === "none" ? "same" : change)), " "),
    joined(codes.map(ruleLink), " "),
  ];
}

async function saveRepos(name, found, kinds) {
  const revisions = new Map();
  for (const number of new Set(found.map((repo) => repo.number))) {
    revisions.set(number, (await readChunk(`details-${number}`)).revision);
  }
  const columns = ["repo_id", "subfolder", "revision", "downloads", "status", "family", "outcome_v4", "outcome_v5", "ids_change", "finding_codes"];
  saveCsv(name, columns, found.map((repo) => {
    const { repoId, folders, downloads, status, families, outcomes, changes, codes } = summaryOf(repo, kinds);
    const revision = revisions.get(repo.number)[repo.places[0]];
    return [repoId, folders.join("; "), revision, downloads, status, ...[families, ...outcomes, changes, codes].map((all) => all.join("; "))];
  }));
}

function filters(state, data) {
  data.choices ??= {
    family: distinct(data.kinds.map((kind) => kind.family)).sort(),
    outcome: distinct([...data.kinds.flatMap(outcomesOf), NO_TOKENIZER]).sort(),
    finding: distinct(data.kinds.flatMap((kind) => kind.codes)).sort(),
    sort: ["name"],
  };
  return element("p", { className: "controls filters" }, Object.entries(data.choices).map(([key, choices]) => {
    const options = ["", ...distinct([...choices, state[key]])].map((value) =>
      element("option", { value, selected: value === (state[key] ?? "") }, value || (key === "sort" ? "downloads" : "any")));
    const onchange = ({ target }) => { location.hash = address({ q: "", ...state, page: null, [key]: target.value || null }); };
    return element("label", {}, key[0].toUpperCase() + key.slice(1), element("select", { id: `filter-${key}`, onchange }, options));
  }));
}

// The heading of a figure's row, and the test for its members.
async function figureRow({ figure, row: key }) {
  const rows = await figureRows(figure);
  const position = rows.findIndex((row) => row.key === key);
  if (position < 0) throw new Error("That figure has no such row in this crawl.");
  const row = rows[position];
  if (figure === "trend" && row.period !== INDEX.crawl) throw new Error(`Those repos are in the report of crawl ${row.period}.`);
  const { question, population } = byId(`q-${figure}`).dataset;
  const share = `${thousands(row.repos)} of ${thousands(row.repo_total)} ${row.period && figure !== "trend" ? "repos" : population}`;
  const heading = [
    note(element("a", { href: `#q-${figure}` }, question)),
    element("h1", { className: row.label.length > 100 ? "long" : "" }, withRuleLinks(row.label)),
    note(`${share} (${percent(row.repo_share)}).`),
  ];
  return { heading, isMember: await membersOf(figure, position, row.repos) };
}

// Where a search must read millions of names, a whole name or a URL leads straight to its page.
async function searchView(state, onProgress) {
  const name = withoutUrl(state.q?.trim() ?? "");
  const isOnlyText = Object.keys(state).length === 1;
  if (!INDEX.folder || !isOnlyText || !name.includes("/") || !(await entriesOf(name)).length) return listView(state, onProgress);
  return [await repoView({ repo: name }, onProgress), element("p", {}, link({ ...state, page: 1 }, "All repos that match this name"))];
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
  const headings = ["Repo", "Downloads", "Family", ...INDEX.releases.map((release) => `Under ${release}`), "Id change", "Findings"];
  const cellsAt = (at) => listCells(summaryOf(found[at], kinds));
  return [
    backToReport(),
    heading,
    code && element("div", { className: "finding" }, element("p", {}, ruleLink(code)), ruleText(code)),
    filters(state, kinds),
    paged(state, found.length, "repo", headings, cellsAt, () => saveRepos(state.figure ?? "repos", found, kinds).catch(showError)),
    isNarrowed && state.q && element("p", {}, "This searches only the list that is open. ", link({ q: state.q }, "Search all repos")),
    !isNarrowed && !found.length && note(`No repo matches. This report describes ${INDEX.population}.`),
  ];
}

