// The whole of the tables that the report shows the top of.
const WEIGHTS = { repo: "Repos", tokenizer: "Distinct tokenizers", owner: "Owners", download: "Downloads" };

async function saveFigure(name) {
  const { columns, rows } = await chunk(`figure-${name}`);
  saveCsv(name, columns, rows);
}

function weightCell(row, weight) {
  const [count, total] = [row[`${weight}s`], row[`${weight}_total`]];
  return total && count !== null ? `${thousands(count)} of ${thousands(total)} (${percent(count / total)})` : "";
}

async function figureView(state) {
  const rows = await figureRows(state.figure);
  const { question, grain, lists, rows: whole } = byId(`q-${state.figure}`).dataset;
  const hasIntervals = typeof rows[0]?.repo_share_low === "number";
  const headings = ["Answer", ...Object.values(WEIGHTS), ...(hasIntervals ? ["95% interval"] : [])];
  const cellsAt = (at) => {
    const row = rows[at];
    const hasList = lists && (state.figure !== "trend" || row.period === INDEX.crawl);
    const target = lists === "changes" ? { changes: row.key } : { figure: state.figure, row: row.key };
    const [repos, ...others] = Object.keys(WEIGHTS).map((weight) => weightCell(row, weight));
    const bounds = hasIntervals ? [`${percent(row.repo_share_low)} to ${percent(row.repo_share_high)}`] : [];
    return [withRuleLinks(row.label), hasList ? link(target, repos) : repos, ...others, ...bounds];
  };
  return [
    element("p", {}, element("a", { href: `#q-${state.figure}` }, "← The figure")),
    element("h1", {}, question),
    note(`One row for ${grain}.`, whole > rows.length && ` There are ${thousands(Number(whole))} in all.`),
    paged(state, rows.length, "row", headings, cellsAt, () => saveFigure(state.figure)),
  ];
}

const CHANGE_COLUMNS = ["repo_id", "subfolder", "change", "detail", "downloads", "has_page"];

async function allChanges() {
  const parts = await Promise.all(Array.from({ length: INDEX.changeChunks }, (_, number) => chunk(`changes-${number}`)));
  return parts.flatMap((part) => part.change.map((_, at) => CHANGE_COLUMNS.map((column) => part[column][at])));
}

async function changesView(state) {
  const rows = (await allChanges()).filter(([, , change]) => !state.changes || change === state.changes);
  const cellsAt = (at) => {
    const [repoId, subfolder, change, detail, downloads, hasPage] = rows[at];
    const name = [hasPage ? repoLink(repoId) : breakable(repoId), subfolder && note(breakable(subfolder))];
    return [name, change, withRuleLinks(detail ?? ""), thousands(downloads)];
  };
  const save = () => saveCsv("changes", CHANGE_COLUMNS.slice(0, -1), rows.map((row) => row.slice(0, -1)));
  return [
    element("p", {}, element("a", { href: "#q-what_changed" }, "← The figure")),
    element("h1", {}, "Changes since the previous crawl", state.changes && `: ${state.changes}`),
    note(`In ${counted(new Set(rows.map(([repoId]) => repoId)).size, "repo")}.`),
    paged(state, rows.length, "change", ["Repo", "Change", "Detail", "Downloads"], cellsAt, save),
  ];
}

