/* The judging page. Queries are fetched ahead and answers are sent behind, so the judge waits for neither. */
import { Outbox, post } from "./outbox.js";

const POLL_MS = 10000; // while there is nothing to judge, or fetching fails
const RENEW_MS = 30000; // while grading: keeps the judge's hold on the queries, and the progress, fresh
const NARROW_PX = 900;
const DOUBLE_TAP_MS = 500; // nobody reads a record in less

const byId = (id) => document.getElementById(id);
const desk = byId("judging"), path = desk.dataset.path;
const queue = Object.fromEntries(JSON.parse(desk.dataset.queue));
const gradeButtons = [...desk.querySelectorAll("[data-grade]")];
const outbox = new Outbox(`unsaved ${path}`, afterSending);

let queries = []; // each {key, fields, results, skipped, touched}, with results of {key, id, element, grade}
let current = null; // {query, result}
const undoable = []; // each {query, result, before, skip}
let changes = 0, fetchedAt = 0, fetching = false, fetchAgain = false, fetchError = null, pollTimer;
let nothingLeft = null; // what the service says when it offers nothing, unless the judge has acted since
let verdict = null, paused = false; // a new verdict takes the record's place, until the judge chooses to go on
let tappedAt = -Infinity;
let undoneAt = 0; // the count of `changes` at the last undo

const isOpen = (query) => !query.skipped && query.results.some((result) => result.grade === null);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// What the judge does

function save(query, key, route, fields) {
  changes += 1;
  nothingLeft = null;
  query.touched = true;
  const endsQuery = route === "skip" || !isOpen(query) || !("grade" in fields);
  outbox.put(key, { address: `${path}-${route}`, fields: { ...queue, ...query.fields, ...fields }, endsQuery });
}

function setGrade(query, result, grade) {
  result.grade = grade;
  save(query, result.key, "grade", { document_id: result.id, ...(grade === null ? {} : { grade }) });
}

function setSkipped(query, skipped) {
  query.skipped = skipped;
  save(query, query.key, "skip", { skipped });
}

function grade(value) {
  if (!current || paused) return;
  undoable.push({ ...current, before: current.result.grade });
  setGrade(current.query, current.result, value);
  advance();
}

function skip() {
  if (!current || paused) return;
  undoable.push({ ...current, skip: true });
  setSkipped(current.query, true);
  advance();
}

function undo() {
  const last = undoable.pop();
  if (!last) return;
  paused = false;
  if (last.skip) setSkipped(last.query, false);
  else setGrade(last.query, last.result, last.before);
  [undoneAt, fetchedAt] = [changes, 0]; // so that saving it fetches the verdict again
  go({ query: last.query, result: last.result });
}

function step(by) {
  const result = current?.query.results[current.query.results.indexOf(current.result) + by];
  if (result) go({ query: current.query, result });
}

function advance() {
  const query = current && isOpen(current.query) ? current.query : queries.find(isOpen);
  const after = query?.results.slice(query.results.indexOf(current?.result) + 1) ?? [];
  go(query ? { query, result: [...after, ...query.results].find((result) => result.grade === null) } : null);
}

// The queue

function afterSending(saved) {
  if (saved && (saved.endsQuery || Date.now() - fetchedAt > RENEW_MS || (!current && !outbox.waiting.size))) fetchQueries();
  showState();
}

async function fetchQueries() {
  fetchAgain = fetching;
  if (fetching) return;
  fetching = true;
  clearTimeout(pollTimer);
  const changesBefore = outbox.waiting.size ? null : changes, savedBefore = changes - outbox.waiting.size;
  try {
    const page = new DOMParser().parseFromString(await post(`${path}-next`, queue), "text/html");
    if (!page.getElementById("nothing-left")) throw new Error("The reply was not the service's own.");
    fetchError = null;
    // A reply from before an undo may give a verdict that rests on the undone answer.
    if (undoneAt <= Math.max(0, savedBefore)) {
      fetchedAt = Date.now();
      take(page, changesBefore === changes);
    }
  } catch (error) {
    fetchError = error;
  }
  fetching = false;
  if (current) showState();
  else advance();
  if (fetchAgain) fetchQueries();
  else if (fetchError || !current) pollTimer = setTimeout(fetchQueries, POLL_MS);
}

// A reply that is not `upToDate` may offer results that the judge has graded meanwhile.
function take(page, upToDate) {
  for (const id of ["verdict", "progress"]) {
    if (byId(id).textContent !== page.getElementById(id).textContent) byId(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  noteVerdict();
  nothingLeft = upToDate ? page.getElementById("nothing-left") : null;
  const kept = queries.filter((query) => query.touched || query === current?.query);
  const known = new Set(kept.filter((query) => !upToDate || isOpen(query)).map((query) => query.key));
  queries = [...kept, ...offered(page).filter((query) => !known.has(query.key))];
}

// With any answers that still wait from before the page was loaded.
function offered(page) {
  const found = new Map(), unsent = (key) => outbox.waiting.get(key)?.fields ?? {};
  for (const element of page.querySelectorAll("article")) {
    const [query, queryId, id] = JSON.parse(element.dataset.names);
    const key = JSON.stringify([queue.query_set, query, queryId]), resultKey = JSON.stringify([queue.judge, query, queryId, id]);
    const fields = { query, query_id: queryId ?? "" };
    if (!found.has(key)) found.set(key, { key, fields, results: [], skipped: unsent(key).skipped ?? false, touched: false });
    found.get(key).results.push({ key: resultKey, id, element, grade: unsent(resultKey).grade ?? null });
    found.get(key).touched ||= outbox.waiting.has(key) || outbox.waiting.has(resultKey);
  }
  return [...found.values()];
}

// What the judge sees

function noteVerdict() {
  const latest = byId("verdict").querySelector(".settled")?.dataset.verdict ?? null;
  if (latest === verdict) return;
  [verdict, paused] = [latest, latest !== null];
  if (paused) scrollTo(0, 0);
}

function resume() {
  paused = false;
  go(current);
}

function go(place) {
  const before = current;
  current = place;
  byId("asked").hidden = byId("siblings").hidden = !place;
  showPause();
  if (place) {
    const { query, result } = place;
    byId("query").textContent = query.fields.query;
    byId("place").textContent = `Result ${query.results.indexOf(result) + 1} of ${query.results.length} for the query`;
    byId("asked").classList.toggle("fresh", query !== before?.query);
    byId("fresh").hidden = query === before?.query;
    if (query !== before?.query) byId("results").replaceChildren(...query.results.map((each) => listEntry(query, each)));
    // The query is read out with its first result.
    byId("record").replaceChildren(...(query === before?.query ? [] : [element("p", `Query: ${query.fields.query}`, "spoken")]), result.element);
    // A small screen has room for the record only once the page's heading is out of the way.
    const isCovered = byId("record").getBoundingClientRect().bottom > desk.querySelector(".keypad").getBoundingClientRect().top + 1;
    if (!paused && (desk.getBoundingClientRect().top < 0 || (isCovered && innerWidth <= NARROW_PX))) desk.scrollIntoView();
  }
  showState();
}

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

function listEntry(query, result) {
  const entry = element("li"), button = element("button", "", "plain");
  button.append(element("span", "", "mark"), element("bdi", result.element.querySelector("h2").textContent), element("small"));
  button.addEventListener("click", () => go({ query, result }));
  entry.append(button);
  return entry;
}

// With nothing left to judge, the verdict is all that there is to show.
function showPause() {
  document.body.classList.toggle("paused", paused || (verdict !== null && !current));
}

function showState() {
  showPause();
  byId("so-far").textContent = byId("progress").querySelector(".judged")?.textContent.trim() ?? "";
  const unsaved = outbox.waiting.size, error = outbox.error ?? fetchError;
  const stateOf = (result) => outbox.waiting.has(result.key) ? (outbox.error ? "not saved" : "saving…") : result.grade === null ? "" : "saved";
  current?.query.results.forEach((result, index) => {
    const button = byId("results").children[index].firstChild;
    button.setAttribute("aria-current", result === current.result);
    button.dataset.state = button.lastChild.textContent = stateOf(result);
    button.firstChild.textContent = result.grade ?? "";
  });
  gradeButtons.forEach((button, value) => {
    button.disabled = !current;
    button.setAttribute("aria-pressed", current?.result.grade === value);
  });
  byId("skip").disabled = !current;
  byId("undo").disabled = !undoable.length;

  const graded = queries.flatMap((query) => query.results).filter((result) => result.grade !== null).length;
  const skipped = undoable.at(-1)?.skip ? "Query skipped. " : "";
  byId("saving").textContent = unsaved ? (outbox.error ? `${unsaved} not saved` : "Saving…") : changes ? `${skipped}${counted(graded, "answer")} saved` : "";
  byId("trouble").hidden = !error;
  byId("sign-in").hidden = !error?.signedOut;
  const lack = outbox.error ? `${counted(unsaved, "answer")} not saved yet.` : "No more queries could be fetched.";
  const trouble = error ? `${lack} ${error.message} Keep this page open: it keeps trying.` : "";
  if (byId("trouble-text").textContent !== trouble) byId("trouble-text").textContent = trouble;
  if (!current) showWaiting(nothingLeft ?? element("h2", unsaved ? "Saving your answers…" : "Fetching the next query…"));
}

function showWaiting(message) {
  if (byId("record").textContent !== message.textContent) byId("record").replaceChildren(message);
}

// The second half of a double click or tap would act on a result that nobody has read. A key's click has no `detail`.
function unlessDoubled(action) {
  return (event) => {
    if (event.detail && event.timeStamp - tappedAt < DOUBLE_TAP_MS) return;
    tappedAt = event.timeStamp;
    action();
  };
}

const KEYS = { u: undo, s: skip, arrowleft: () => step(-1), arrowright: () => step(1) };
gradeButtons.forEach((button, value) => {
  KEYS[value] = () => grade(value);
  button.addEventListener("click", unlessDoubled(() => grade(value)));
});
addEventListener("keydown", (event) => {
  // Some layouts, such as the French, have other signs on the digits' keys.
  const action = KEYS[event.key.toLowerCase()] ?? KEYS[/^Digit(\d)$/.exec(event.code)?.[1]];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat) action();
});
byId("undo").addEventListener("click", undo);
byId("skip").addEventListener("click", unlessDoubled(skip));
byId("verdict").addEventListener("click", (event) => { if (event.target.id === "resume") unlessDoubled(resume)(event); });
byId("retry").addEventListener("click", () => { outbox.send(); fetchQueries(); });
addEventListener("pagehide", () => navigator.sendBeacon(`${path}-leave`, new URLSearchParams(queue)));

history.replaceState(null, "", desk.dataset.pinned); // so that a reload tomorrow finds the same two runs
noteVerdict();
showPause();
outbox.send();
fetchQueries();
