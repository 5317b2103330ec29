/* searchroc: asks "Was this relevant?" under each search result. MIT licence. */
(() => {
  "use strict";

  // Escaped, so that the host page's encoding does not matter.
  const TEXTS = {
    en: {
      question: "Was this relevant?", yes: "Yes", no: "No", result: "Result",
      sending: "Sending\u2026", saved: "Thank you.", failed: "Not saved. Please try again.",
      unconfirmed: "Perhaps not saved. Please answer again.",
    },
    es: {
      question: "\u00bfFue relevante?", yes: "S\u00ed", no: "No", result: "Resultado",
      sending: "Enviando\u2026", saved: "Gracias.", failed: "No se guard\u00f3. Int\u00e9ntelo de nuevo.",
      unconfirmed: "Quiz\u00e1 no se guard\u00f3. Responda de nuevo.",
    },
  };
  // :where() has no specificity, so any rule of the host page wins. The status has a fixed width, so that its
  // text never moves the buttons.
  const STYLE = `
    :where(.searchroc){display:flex;flex-wrap:wrap;align-items:center;gap:.5em;margin:.5em 0;font-size:.9em}
    :where(.searchroc-button){font:inherit;color:inherit;background:none;cursor:pointer;
      min-width:4.5em;min-height:2em;padding:0 .75em;border:1px solid;border-radius:.3em}
    :where(.searchroc-button[aria-pressed=true]){color:#fff;background:var(--searchroc-accent,#1f5fa8)}
    :where(.searchroc-button[aria-pressed=true])::before{content:"\\2713\\a0";content:"\\2713\\a0"/""}
    :where(.searchroc-status){flex:none;width:min(11em,60vw);min-height:1lh}
    :where([data-state=failed]>.searchroc-status){font-weight:bold}
    @media print{:where(.searchroc){display:none}}`;
  const ATTEMPTS = 3;
  const LONGEST_RETRY_WAIT_MS = 10000;
  const TIMEOUT_MS = 20000;
  // Short, since the next reader at a shared terminal must neither see nor replace these answers.
  const REMEMBERED_MS = 30 * 60 * 1000;

  const script = document.currentScript;
  const options = script?.dataset ?? {};
  const selector = options.results || "[data-searchroc-id]";
  const queryParam = options.queryParam || "q";
  // Some sites run their scripts again without reloading the page; the latest run takes over.
  const shared = (window[Symbol.for("searchroc")] ??= {
    answers: new Map(), controls: new WeakMap(), latestRuns: new Map(), quietUntil: 0,
  });

  const warn = (problem) => console.warn("searchroc:", problem);
  const guarded = (action) => async (event) => {
    try { await action(event); } catch (error) { warn(error); }
  };
  const integer = (text) => Number(text?.match(/\d[\d,.]*/)?.[0].replace(/\D/g, ""));
  const inherited = (result, name) =>
    result.closest(`[data-searchroc-${name}]`)?.getAttribute(`data-searchroc-${name}`);

  // A form sends its text in the page's own encoding, which URLSearchParams does not know.
  function decoded(text) {
    try { return decodeURIComponent(text); } catch {
      const bytes = Uint8Array.from(unescape(text), (character) => character.charCodeAt(0));
      return new TextDecoder(document.characterSet).decode(bytes);
    }
  }

  const parametersOf = (address) => address.search.slice(1).replaceAll("+", " ").split("&").filter(Boolean)
    .map((pair) => pair.split(/=(.*)/s, 2).map(decoded));
  const parameter = (address, name) =>
    parametersOf(address).filter(([key]) => key === name).map(([, value]) => value ?? "").join(" ");

  // A source is "selector", "selector@attribute" or "@attribute". A script changes a box's text, but not its attribute.
  function read(root, source, isLive = false) {
    const [, path, attribute] = source.match(/^(.*?)(?:@([\w:-]+))?$/s);
    const element = path.trim() ? root.querySelector(path) : root;
    if (attribute === "value" && isLive) return element?.value;
    return attribute ? element?.getAttribute(attribute) : element?.textContent.trim();
  }

  function documentId(result) {
    if (result.dataset.searchrocId || !options.idFrom) return result.dataset.searchrocId;
    const text = read(result, options.idFrom);
    if (!options.idPattern) return text;
    const match = text?.match(options.idPattern);
    const id = match && (match[1] ?? match[0]);
    return id && options.idFrom.endsWith("@href") ? decoded(id) : id;
  }

  // The first result's rank as the script's tag or the address gives it. NaN where they do not.
  function firstRank() {
    if (options.firstRank) return integer(options.firstRank);
    // After a script has changed the address, nothing says which results it belongs to.
    if (performance.getEntriesByType("navigation")[0]?.name.split("#")[0] !== location.href.split("#")[0]) return NaN;
    // Sites count pages and offsets from 0 or from 1, so a parameter's name alone says nothing.
    const pageParam = options.pageParam || (options.pageSize && !options.offsetParam && "page");
    const page = parameter(location, pageParam), offset = parameter(location, options.offsetParam);
    if (page) return Number(page) === 1 ? 1 : (page - 1) * integer(options.pageSize) + 1;
    if (offset) return Number(offset) + 1;
    if (options.pageParam || options.offsetParam) return 1;
    // Another parameter or a number in the path may be the page, and a form may page by posting to its own address.
    const holdsOnlyQuery = parametersOf(location).map(([key]) => key).join() === queryParam &&
      !/(\b|_|p|page)\d+\b/i.test(location.pathname + location.hash);
    return holdsOnlyQuery && document.referrer !== location.href ? 1 : NaN;
  }

  // Positions tell ranks only in one list with no other entry among the results.
  function formOneList(results) {
    let list = results[0].parentElement;
    while (!results.every((result) => list.contains(result))) list = list.parentElement;
    const { tagName } = [...list.children].find((entry) => entry.contains(results[0]));
    const entries = [...list.children].filter((entry) => entry.tagName === tagName);
    return results.every((result, position) => entries[position]?.contains(result));
  }

  // What came with the page. Its address and the script's tag describe these results, and no later ones.
  let served;
  const stillServed = (ids) => served.query === parameter(location, queryParam) &&
    served.ids.length > 0 && served.ids.every((id, position) => id === ids[position]);

  // The rank from which the results may be counted, or NaN: no rank is better than a wrong one.
  function rankOfFirst(results, ids) {
    if (!results.length || !formOneList(results)) return NaN;
    const numbered = results[0].closest("ol[start]:not([reversed])");
    if (numbered && !options.firstRank) return numbered.firstElementChild.contains(results[0]) ? numbered.start : NaN;
    // A "Load more" page, opened again at ?page=3, shows three pages from the top.
    const isOnePage = served.firstRank === 1 || !(served.ids.length > integer(options.pageSize));
    return stillServed(ids) && isOnePage ? served.firstRank : NaN;
  }

  function rankOf(result, counted) {
    const stated = result.dataset.searchrocRank ?? (options.rankFrom && (read(result, options.rankFrom) ?? ""));
    const rank = stated === undefined ? counted : integer(stated);
    return Number.isInteger(rank) && rank > 0 ? rank : undefined;
  }

  // FNV-1a, so that the browser's storage does not spell out what was searched for.
  function digest(text) {
    let hash = 0xcbf29ce484222325n;
    for (const each of text) hash = BigInt.asUintN(64, (hash ^ BigInt(each.codePointAt(0))) * 0x100000001b3n);
    return hash.toString(36);
  }

  // The tab keeps each report's id, so that an answer on any later page replaces the one before.
  function remembered() {
    try {
      const all = Object.entries(JSON.parse(sessionStorage.getItem("searchroc")) ?? {});
      return Object.fromEntries(all.filter(([, kept]) => Date.now() - kept.version < REMEMBERED_MS));
    } catch { return {}; } // the reader has blocked storage
  }

  const remember = guarded(({ key, id, version, state, chosen }) => {
    const all = remembered();
    if (all[key]?.version > version) return;
    all[key] = { id, version, saved: state === "saved" ? chosen : undefined };
    sessionStorage.setItem("searchroc", JSON.stringify(all));
  });

  // This page's own record of an answer, unless another page has a later one, or it is too old.
  function answerAt(key, kept = { version: 0 }) {
    const own = shared.answers.get(key);
    const isCurrent = own && (own.state === "sending" || Date.now() - own.version < REMEMBERED_MS);
    if (isCurrent && own.version >= kept.version) return own;
    const answer = { ...kept, key, chosen: kept.saved, state: kept.saved === undefined ? "idle" : "saved" };
    shared.answers.set(key, answer);
    return answer;
  }

  function reportOn(result, id, countedRank, isServed) {
    const query = (inherited(result, "query") ?? options.query ??
      (options.queryFrom ? read(document, options.queryFrom, !isServed) : parameter(location, queryParam)))?.trim();
    const engine = inherited(result, "engine") || options.engine || undefined;
    return query && id ? { query, document_id: id, rank: rankOf(result, countedRank), engine } : null;
  }

  const keyOf = ({ query, document_id, engine }) =>
    digest(JSON.stringify([options.collection, query.toLowerCase().split(/\s+/), document_id, engine]));

  // crypto.randomUUID is missing on plain-http pages.
  function randomUuid() {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const hex = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }

  // Resolves to "saved", "retry" or "failed". Only the service's own refusal shows that nothing was stored.
  async function put(answer, report, version) {
    try {
      const base = (options.url ?? new URL(".", script.src).href).replace(/\/+$/, "");
      const path = `/v1/collections/${encodeURIComponent(options.collection)}/reports/${answer.id}`;
      const response = await fetch(`${base}${path}?version=${version}`, {
        method: "PUT",
        headers: {
          "Content-Type": "application/json",
          ...(options.key && { Authorization: `Bearer ${options.key}` }),
        },
        body: JSON.stringify(report),
        credentials: "omit", referrerPolicy: "origin", redirect: "error", keepalive: true,
        signal: AbortSignal.timeout?.(TIMEOUT_MS),
      });
      const reply = await response.json().catch(() => null);
      // A proxy's maintenance page comes with status 200 too.
      if (response.ok && reply?.id === answer.id) return "saved";
      warn(`${response.status} ${reply?.detail ?? "is not an answer from searchroc"}`);
      // The report may belong to the page's earlier key.
      if (response.status === 403 && answer.wasSent) {
        Object.assign(answer, { id: randomUuid(), wasSent: false });
        return "retry";
      }
      answer.inDoubt ||= response.ok || response.status >= 500;
      const wait = 1000 * response.headers.get("Retry-After") || 0;
      shared.quietUntil = Math.max(shared.quietUntil, Date.now() + wait);
      const passing = response.ok || response.status === 429 || response.status >= 500;
      return passing && wait <= LONGEST_RETRY_WAIT_MS ? "retry" : "failed";
    } catch (error) {
      warn(error);
      answer.inDoubt = true;
      return "retry";
    }
  }

  // Each click is sent at once. Its version lets the service keep the latest, in whatever order they arrive.
  async function choose(answer, report, relevant) {
    if (answer.chosen === relevant && answer.state !== "failed") return;
    const version = Math.max(Date.now(), answer.version + 1);
    const send = () => put(answer, { ...report, relevant }, version);
    // What was still on its way may yet be stored.
    answer.inDoubt ||= answer.state === "sending";
    Object.assign(answer, { wasSent: !!answer.id, id: answer.id ?? randomUuid(), version });
    Object.assign(answer, { chosen: relevant, state: "sending" });
    remember(answer);
    refresh();
    let outcome = "retry";
    for (let failures = 0; outcome === "retry" && failures < ATTEMPTS; failures++) {
      const wait = Math.max(shared.quietUntil - Date.now(), 1000 * failures);
      answer.sendNow = send;
      if (wait) await new Promise((resume) => setTimeout(resume, wait));
      if (answer.version !== version) return;
      answer.sendNow = undefined;
      outcome = await send();
      if (answer.version !== version) return;
    }
    if (outcome === "saved") Object.assign(answer, { state: "saved", saved: relevant, inDoubt: false });
    else Object.assign(answer, { state: "failed", chosen: answer.inDoubt ? undefined : answer.saved });
    remember(answer);
    refresh();
  }

  // A reader who leaves cannot wait for a retry. The request outlives the page.
  function sendWhatWaits() {
    for (const answer of shared.answers.values()) answer.sendNow?.();
  }

  function create(tag, className, attributes, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function createControl(result) {
    const wanted = options.lang || result.closest("[lang]")?.getAttribute("lang") || "";
    const lang = /^es\b/i.test(wanted) ? "es" : "en";
    const texts = { ...TEXTS[lang], ...(options.question && { question: options.question }) };
    const button = (name) => create("button", `searchroc-button searchroc-${name}`, { type: "button" }, texts[name]);
    const [yes, no] = [button("yes"), button("no")];
    const status = create("span", "searchroc-status", { role: "status" });
    const question = create("span", "searchroc-question", {}, texts.question);
    const box = create("div", "searchroc", { role: "group", lang }, question, " ", yes, " ", no, " ", status);
    const control = { box, yes, no, status, texts };
    yes.onclick = no.onclick = guarded((event) => {
      // The whole result may be a link.
      event.preventDefault();
      event.stopPropagation();
      // The host's styles may have moved the other button under a double-click's second half.
      if (event.detail > 1) return;
      control.refresh(); // the query, the record and its rank are those of this moment
      return control.report && control.choose(control.answer, control.report, event.currentTarget === yes);
    });
    return control;
  }

  function show(result, position, report, kept) {
    if (!shared.controls.has(result)) shared.controls.set(result, createControl(result));
    const key = report && keyOf(report), answer = report && answerAt(key, kept[key]);
    const control = Object.assign(shared.controls.get(result), { report, answer, choose, refresh });
    const { box, yes, no, status, texts } = control;
    if (!report) return box.remove();
    if (!result.contains(box)) {
      // A copy restored from the host's page cache has no listeners.
      const place = (options.place && result.querySelector(options.place)) ||
        result.cells?.[result.cells.length - 1] || result;
      place.querySelector(":scope > .searchroc")?.remove();
      place.append(box);
    }
    box.dataset.state = answer.state;
    box.setAttribute("aria-label", `${texts.question} ${texts.result} ${report.rank ?? position + 1}`);
    yes.setAttribute("aria-pressed", answer.chosen === true);
    no.setAttribute("aria-pressed", answer.chosen === false);
    // Screen readers announce every write.
    const message = texts[answer.state === "failed" && answer.inDoubt ? "unconfirmed" : answer.state] ?? "";
    if (status.textContent !== message) status.textContent = message;
  }

  const refresh = guarded(() => {
    const latest = shared.latestRuns.get(selector);
    if (latest.refresh !== refresh) return latest.refresh();
    const results = [...document.querySelectorAll(selector)], ids = results.map(documentId);
    served ??= { ids, query: parameter(location, queryParam), firstRank: firstRank() };
    const first = rankOfFirst(results, ids), isServed = stillServed(ids), kept = remembered();
    results.forEach((result, position) => guarded(() =>
      show(result, position, reportOn(result, ids[position], first + position, isServed), kept))());
    latest.observer.takeRecords();
  });

  const start = guarded(() => {
    if (!options.collection) return warn("the script tag needs data-collection");
    let timer;
    const refreshSoon = () => { timer ||= setTimeout(() => { timer = 0; refresh(); }, 50); };
    const observer = new MutationObserver(refreshSoon);
    shared.latestRuns.get(selector)?.observer.disconnect();
    shared.latestRuns.set(selector, { observer, refresh });
    addEventListener("pagehide", (shared.sendWhatWaits ??= sendWhatWaits));
    addEventListener("pageshow", refreshSoon);
    window.navigation?.addEventListener("currententrychange", refreshSoon);
    // A page may reuse its elements for other results, and change only their text or attributes.
    const marks = ["id", "rank", "query", "engine"].map((name) => `data-searchroc-${name}`);
    const sources = [options.idFrom, options.rankFrom, options.queryFrom].flatMap((each) => each?.split("@")[1] ?? []);
    const attributeFilter = [...marks, ...sources];
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter });
    refresh();
    if (options.style === "none" || shared.sheet) return;
    // Unlike a style element, a constructed sheet is allowed by style-src 'self'.
    shared.sheet = new CSSStyleSheet();
    shared.sheet.replaceSync(STYLE);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, shared.sheet];
  });

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
