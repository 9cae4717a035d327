// Reads the chunks that lookup_data.py writes: from this page, or from script files beside it.
const byId = (id) => document.getElementById(id);
const INDEX = JSON.parse(byId("index").textContent);
const chunks = new Map();
const arrived = new Map();

window.receiveChunk = (crawl, name, text) => crawl === INDEX.crawl && arrived.set(name, text);

async function packedChunk(name) {
  if (!INDEX.folder) return byId(`chunk-${name}`)?.textContent ?? Promise.reject(new Error("This report has no such list."));
  const script = document.createElement("script");
  script.src = `${INDEX.folder}/${name}.js`;
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  const text = arrived.get(name);
  arrived.delete(name);
  if (text) return text;
  throw new Error(`${INDEX.folder}/${name}.js is missing, or is of another crawl. That folder must lie beside this page.`);
}

async function readChunk(name) {
  const binary = atob(await packedChunk(name));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function chunk(name) {
  if (!chunks.has(name)) {
    chunks.set(name, readChunk(name));
    chunks.get(name).catch(() => chunks.delete(name));
  }
  return chunks.get(name);
}

// The order of UTF-8, by which the chunks were cut. JavaScript's own is that of UTF-16.
function isAtOrAfter(name, other) {
  const [mine, theirs] = [name, other].map((text) => new TextEncoder().encode(text));
  const at = mine.findIndex((byte, place) => byte !== theirs[place]);
  return at < 0 ? mine.length === theirs.length : mine[at] > (theirs[at] ?? -1);
}

// All that is known of each folder of a repo; none if the crawl did not consider it.
async function entriesOf(repoId) {
  const number = INDEX.firstNames.findLastIndex((first) => isAtOrAfter(repoId, first));
  if (number < 0) return [];
  const columns = Object.assign({}, ...(await Promise.all([chunk(`repos-${number}`), chunk(`details-${number}`)])));
  const entries = [];
  for (let at = columns.repo_id.indexOf(repoId); columns.repo_id[at] === repoId; at++) {
    entries.push(Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[at]])));
  }
  return entries;
}

async function record(kind, number) {
  return (await chunk(`${kind}-${Math.floor(number / INDEX.recordsAChunk)}`))[number % INDEX.recordsAChunk];
}

// A figure's whole table, as objects that also have a `label` and the `key` that names them in a URL.
async function figureRows(name) {
  if (!byId(`q-${name}`)) throw new Error("This report has no such figure.");
  const { columns, rows, labels, keys } = await chunk(`figure-${name}`);
  return rows.map((values, at) => {
    const row = Object.fromEntries(columns.map((column, place) => [column, values[place]]));
    const label = labels[at] ?? row.answer;
    return { ...row, label, key: keys[at] ?? label };
  });
}

// The inputs or the entries behind one row, as a test on their numbers.
async function membersOf(name, position, repos) {
  const { unit, gaps } = await chunk(`members-${name}`);
  const steps = gaps[position] ?? [];
  if (!steps.length && repos) throw new Error("These repos cannot be listed, since the query renames its answers after counting.");
  const flags = new Uint8Array(steps.reduce((sum, gap) => sum + gap, 1));
  let number = 0;
  for (const gap of steps) flags[(number += gap)] = 1;
  return (entry, input) => flags[unit === "entry" ? entry : input] === 1;
}

