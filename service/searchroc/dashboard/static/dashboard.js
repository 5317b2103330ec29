/* Conveniences only: every page works without this file. */
(() => {
  "use strict";

  const PLOTS_WAIT_MS = 250;

  // A period is either a length or two dates.
  function keepOnePeriod(form) {
    const { last, from, to } = form.elements;
    last.addEventListener("change", () => { from.value = to.value = ""; });
    for (const date of [from, to]) date.addEventListener("input", () => { last.value = ""; });
  }

  // Changing the addresses in place keeps the old image on show until the new one has arrived.
  function showPlots(page) {
    const parts = ".plot source, .plot img, .plot a";
    const fresh = page.querySelectorAll(parts);
    document.querySelectorAll(parts).forEach((element, index) => {
      const name = ["srcset", "src", "href"].find((each) => element.hasAttribute(each));
      element.setAttribute(name, fresh[index].getAttribute(name));
    });
    return Promise.allSettled([...document.querySelectorAll(".plot img")].map((image) => image.decode()));
  }

  function markPlots(busy) {
    for (const plot of document.querySelectorAll(".plot")) plot.setAttribute("aria-busy", busy);
  }

  // The server computes every figure, so that intervals and cautions follow the slider too.
  function driveThreshold(form) {
    const slider = form.querySelector("[type=range]");
    const stops = slider.dataset.stops.split(" ");
    const cost = document.getElementById("cost");
    const address = () => `${form.action}?${new URLSearchParams(new FormData(form))}`;
    let loading = false;
    let plotsTimer;

    async function catchUp() {
      let shown, page;
      while (shown !== address()) {
        shown = address();
        const response = await fetch(shown);
        page = new DOMParser().parseFromString(await response.text(), "text/html");
        cost.replaceChildren(...page.getElementById("cost").childNodes);
        // Every link and the filters' form carry the threshold too.
        const links = "a[href^='/collections/']", fresh = page.querySelectorAll(links);
        document.querySelectorAll(links).forEach((link, index) => link.setAttribute("href", fresh[index].getAttribute("href")));
        document.querySelector(".chips").replaceWith(page.querySelector(".chips"));
        const filters = document.querySelector(".filters form");
        filters.querySelectorAll("[type=hidden]").forEach((field) => field.remove());
        filters.prepend(...page.querySelectorAll(".filters [type=hidden]"));
      }
      plotsTimer = setTimeout(async () => {
        history.replaceState(null, "", shown);
        await showPlots(page);
        if (shown === address()) markPlots(false);
      }, PLOTS_WAIT_MS);
    }

    slider.closest("label").hidden = false;
    slider.addEventListener("input", async () => {
      form.elements.threshold.value = stops[slider.value];
      slider.setAttribute("aria-valuetext", stops[slider.value]);
      clearTimeout(plotsTimer);
      markPlots(true);
      if (loading) return;
      loading = true;
      cost.setAttribute("aria-busy", "true");
      try {
        await catchUp();
        cost.removeAttribute("aria-busy");
      } catch {
        form.submit(); // the whole page then says what went wrong, and no stale figure stays
      }
      loading = false;
    });
  }

  // If that fails the link stays, and its page says why.
  async function loadInPlace(link) {
    const section = link.closest("section"), waiting = Object.assign(document.createElement("small"), { textContent: " Loading…" });
    link.after(waiting);
    section.setAttribute("aria-busy", "true");
    try {
      const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
      const main = page.querySelector("[data-main]");
      const headline = page.querySelector("[data-headline]"); // the part may hold an alarm
      if (headline) document.querySelector("[data-headline]").replaceWith(headline);
      if (main) section.replaceWith(main);
      main?.querySelectorAll("a[data-later]").forEach(loadInPlace);
    } finally {
      waiting.remove();
      section.removeAttribute("aria-busy");
    }
  }

  document.querySelectorAll("a[data-later]").forEach(loadInPlace);
  document.querySelectorAll(".filters form").forEach(keepOnePeriod);
  document.querySelectorAll("form.threshold").forEach(driveThreshold);
})();
