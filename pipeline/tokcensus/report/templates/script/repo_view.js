// One repo's page.
const WHY_UNREAD = {
  no_tokenizer: "There was no tokenizer to read",
  gated: "It is gated, so its files could not be read",
  disabled: "The Hub has disabled it",
  gone: "The Hub no longer has it, or does not show it",
  failed: "Fetching it failed, which says nothing about its tokenizer",
  too_large: "Its files are past the limits of tokcensus",
  lost_file: "The Hub names a file that its storage does not serve",
  set_aside: "What tokcensus derived from its files is inconsistent",
  unreadable: "The file could not be read as a tokenizer's",
};
const IDS_CHANGES = {
  "none": "None of the built-in texts gets other ids.",
  "ties": "Only where two splits of a text are equally good do the releases pick different ones.",
  "edge cases": "Edge cases get other ids: white space, text around added tokens, code or rare characters.",
  "ordinary text": "Ordinary text gets other ids.",
};
const REPO_ID = /^\w[\w.-]*(\/[\w.-]+)?$/;
const MOST_NAMES = 1000;
const MOST_OPEN_FOLDERS = 3;

function definitions(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value !== null && value !== undefined && value !== "");
  const shown = (value) => (typeof value === "number" ? thousands(value) : typeof value === "boolean" ? String(value) : value);
  return element("dl", { className: "facts" }, known.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, shown(value)))));
}

function hubLink({ repo_id, revision }, subfolder, text) {
  if (!INDEX.endpoint || !revision) return text;
  const path = [repo_id, "tree", revision, subfolder].filter(Boolean).join("/");
  return element("a", { href: `${INDEX.endpoint}/${path.split("/").map(encodeURIComponent).join("/")}` }, text);
}

// The timeline has the other releases.
function outcomesPart({ outcomes, timeline }) {
  const isShown = ({ release, transformers }) => !timeline || INDEX.releases.includes(release) || !INDEX.timeline.includes(transformers);
  const rows = outcomes.filter(isShown).map(({ transformers, outcome, basis, reason }) =>
    [`transformers ${transformers}`, verdict(outcome ?? "unknown"), basis, withRuleLinks(reason ?? "")]);
  return [element("h3", {}, "Outcomes"), table(["Release", "Outcome", "Basis", "Reason"], rows)];
}

function comparisonPart({ before, after, verdict: word, cause, differences, difference_count: count }) {
  return [
    element("h3", {}, `Real loads under ${before} and ${after}`),
    element("p", {}, verdict(word), !differences.length && cause && ` ${cause}`),
    differences.map((difference) => [
      element("p", {}, `Changed ${difference.aspect}, by the ${difference.cause}: ${difference.detail}`),
      exampleOf(difference, before, after),
    ]),
    count > differences.length && note(`These are ${differences.length} of ${thousands(count)} differences.`),
  ];
}

function idsPart({ ids_change, ids_change_basis, ids_change_reason, causes }) {
  const told = ids_change ? IDS_CHANGES[ids_change] : `Not compared: ${ids_change_reason}.`;
  return [
    element("h3", {}, INDEX.builds ? `Ids from ${INDEX.builds[0]} to ${INDEX.builds[1]}` : "Ids after an upgrade"),
    element("p", {}, told, ids_change_basis === "predicted" && " This was predicted from its files."),
    causes.length > 0 && element("p", {}, `Cause: ${causes.join("; ")}.`),
  ];
}

function findingsPart({ findings, unchecked }) {
  const parts = findings.map(({ code, severity, message, fix }) => element("div", { className: "finding" },
    element("p", {}, ruleLink(code), " ", verdict(severity)),
    element("p", { className: "quoted" }, message),
    ruleText(code),
    fix && note(element("code", {}, fix === "safe" ? "tokcensus fix" : "tokcensus fix --unsafe"), " knows an edit for this.")));
  return [
    element("h3", {}, "Findings"),
    parts.length ? parts : element("p", {}, "No rule fired."),
    unchecked.length > 0 && note("Not checked, for want of a file or a real load: ", joined(unchecked.map(ruleLink)), "."),
  ];
}

function namesPart(heading, names, toNode) {
  const cut = names.length > MOST_NAMES && note(`The first ${thousands(MOST_NAMES)} are shown.`);
  const chips = element("p", { className: "chips" }, joined(names.slice(0, MOST_NAMES).map(toNode), " "));
  return names.length > 0 && [element("h3", {}, `${heading} (${thousands(names.length)})`), chips, cut];
}

function twinsPart({ twins }, entry) {
  const others = (twins?.names ?? []).filter((name) => name !== entry.repo_id).slice(0, 5);
  const all = twins && link({ same: entry.repo_id, folder: entry.subfolder }, `List all ${thousands(twins.repos)}`);
  return [
    element("h3", {}, "Repos with the same tokenizer"),
    element("p", {}, twins ? ["The most downloaded: ", joined(others.map(repoLink)), ". ", all] : "No other in this crawl."),
  ];
}

function promptPart({ prompt, start_token, prompt_basis }) {
  const told = {
    "unknown": "Unknown: its files do not name one. Its model card may.",
    "no prompt": `No prompt: generation starts with the plain start token ${start_token}.`,
  }[prompt];
  return prompt && [element("h3", {}, "Task prompt"), element("p", {}, told ?? [link({ q: prompt }, prompt), ` (${prompt_basis})`])];
}

// What its owner can run. A name that is no plain repo id could mean anything to a shell, so it stays out.
function ownerPart(name, state) {
  const target = !REPO_ID.test(name) ? "path/to/folder" : INDEX.endpoint || state === "absent" ? name : `path/to/${name}`;
  const [why, ...commands] = {
    absent: ["This checks any repo or folder, with no crawl.", `tokcensus check ${target}`],
    unread: ["This tries the repo again, and says what is wrong with it.", `tokcensus check ${target}`],
    gated: ["With access to the repo, this checks it.", "hf auth login", `tokcensus check ${target}`],
    broken: ["The first command explains each fault. The second shows a repair, if it finds one.", `tokcensus check ${target}`, `tokcensus fix ${target}`],
  }[state];
  const block = element("pre", { id: "command" });
  block.textContent = commands.join("\n");
  return [element("h2", {}, "For its owner"), element("p", {}, why), block];
}

async function isBroken(entry) {
  const { outcomes, findings, causes } = await record("facts", entry.input);
  const fails = outcomes.some(({ release, outcome }) => INDEX.releases.includes(release) && outcome && outcome !== "works");
  return fails || causes.length > 0 || findings.some(({ severity }) => severity !== "info");
}

async function folderParts(entry) {
  const facts = await record("facts", entry.input);
  if (!facts.has_tokenizer) return [element("p", {}, "It has a model config and no tokenizer."), outcomesPart(facts)];
  return [
    entry.is_copy ? note("A training checkpoint, which shares and lists leave out.") : null,
    timelinePart(facts),
    outcomesPart(facts),
    idsPart(facts),
    facts.comparison && comparisonPart(facts.comparison),
    namesPart("Fields", facts.fields, (field) => link({ field }, field)),
    namesPart("Class tokens", facts.class_tokens, (token) => link({ q: token }, token)),
    namesPart("Lone markers", facts.markers, (token) => link({ q: token }, token)),
    promptPart(facts),
    await ancestryParts(entry),
    element("h3", {}, "Facts"),
    definitions(facts.facts),
    findingsPart(facts),
    !entry.is_copy && twinsPart(facts, entry),
  ];
}

// Checkpoints and further folders are folded, and drawn only when opened.
async function folderSection(entry, position, entries) {
  const name = entry.subfolder ? breakable(entry.subfolder) : "The root folder";
  if (position < MOST_OPEN_FOLDERS && !entry.is_copy) {
    const isNamed = entries.length > 1 || entry.subfolder;
    return element("section", {}, isNamed && element("h2", {}, hubLink(entry, entry.subfolder, name)), await folderParts(entry));
  }
  const { outcomes } = await record("facts", entry.input);
  const verdicts = outcomes
    .filter(({ release }) => INDEX.releases.includes(release))
    .map(({ release, outcome }) => [" ", verdict(outcome ?? "unknown"), ` under ${release}`]);
  const folded = element("details", { className: "folded" }, element("summary", {}, name, verdicts));
  const fill = () => folderParts(entry).then((parts) => folded.append(element("div", {}, parts)), showError);
  folded.addEventListener("toggle", fill, { once: true });
  return folded;
}

async function absentView(name) {
  const top = [backToReport(), element("h1", {}, breakable(name))];
  if (/^(datasets|spaces)\//.test(name)) return [...top, element("p", {}, "That is no model, and the census has only models.")];
  const gone = (await allChanges()).find(([repoId]) => repoId.toLowerCase() === name.toLowerCase());
  const why = gone ? `The previous crawl had it, and this one does not (${gone[3]}).` : "The crawl did not consider a repo of this name.";
  const search = link({ q: name.split("/").at(-1), page: 1 }, "Search for the name");
  return [...top, element("p", {}, `${why} The report describes ${INDEX.population}. `, search), ownerPart(name, "absent")];
}

async function repoView(state, onProgress) {
  const asked = withoutUrl(state.repo.trim());
  let entries = await entriesOf(state.repo);
  if (!entries.length) entries = await entriesInAnyCase(asked, onProgress);
  if (!entries.length) return absentView(asked);
  const read = entries.filter((entry) => entry.input !== null);
  const hasFault = (await Promise.all(read.filter((entry) => !entry.is_copy).map(isBroken))).includes(true);
  const [repo] = entries;
  const why = [WHY_UNREAD[repo.status] ?? repo.status, repo.reason].filter(Boolean).join(": ");
  return [
    backToReport(),
    element("h1", {}, breakable(repo.repo_id)),
    definitions({
      "Commit": repo.revision && hubLink(repo, "", element("code", {}, repo.revision)),
      "Downloads in 30 days": repo.downloads,
      "Created": repo.created,
      "Licence": repo.license,
      "Declared base model": repo.base_model,
      "Private": repo.is_private,
      "Status": repo.status ? repo.status.replace("_", " ") : repo.reason,
    }),
    repo.status && element("p", { className: "caveat" }, `${why}.`),
    await Promise.all(read.map(folderSection)),
    (repo.status || hasFault) && ownerPart(repo.repo_id, repo.status === "gated" ? "gated" : repo.status ? "unread" : "broken"),
  ];
}

