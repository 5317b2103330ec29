/* Conveniences for the forms, which work without this file too. */
(() => {
  "use strict";

  function notice(className, text) {
    return Object.assign(document.createElement("p"), { className, textContent: text });
  }

  // The page stays, so the file that was previewed is still chosen when it is stored.
  function drivePreview(form) {
    const outcome = form.querySelector("#outcome");
    let sending = false, edited = false;

    // Null if the answer was lost. Storing again is then safe, since the form still has the same token.
    async function send(body) {
      const bytes = [...body.values()].reduce((sum, part) => sum + (part.size ?? 0), 0);
      if (bytes > form.dataset.maxMb * 2 ** 20) {
        return [notice("complaint", `The file is over the limit of ${form.dataset.maxMb} MB. Split it.`)];
      }
      try {
        const response = await fetch(form.action, { method: "POST", body });
        if (response.status === 401) return [notice("complaint", "You are signed out. Reload the page to sign in.")];
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        const answer = page.getElementById("outcome");
        if (!answer) return [notice("complaint", page.querySelector(".detail").textContent)];
        form.elements.once.value = answer.closest("form").elements.once.value;
        if (response.redirected && response.ok) showStored(page, response.url);
        return [...answer.childNodes];
      } catch {
        return null;
      }
    }

    // The text around the form has changed too, and a reload shows the same result.
    function showStored(page, address) {
      const around = "main > section:not(:has(form.previewed))";
      document.querySelectorAll(around).forEach((section) => section.remove());
      const own = form.closest("section"), fresh = page.querySelector("form.previewed").closest("section");
      for (const section of page.querySelectorAll(around)) {
        const isBefore = fresh.compareDocumentPosition(section) & Node.DOCUMENT_POSITION_PRECEDING;
        if (isBefore) own.before(section); else own.parentNode.append(section);
      }
      history.replaceState(null, "", address);
    }

    // A preview holds only for the file and the options that it was made with.
    form.addEventListener("input", () => {
      edited = true;
      if (!sending) outcome.replaceChildren();
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (sending) return;
      const body = new FormData(form, event.submitter), storing = body.has("step");
      const previewed = [...outcome.children].filter((each) => !each.matches(".complaint"));
      if (!storing) body.delete("once"); // a preview changes nothing, so it needs no receipt
      [sending, edited] = [true, false];
      outcome.replaceChildren(notice("aside", storing ? "Storing…" : "Reading…"));
      const advice = storing ? "Press Store again: nothing is stored twice" : "Try again";
      const lost = notice("complaint", `The service's answer did not arrive. ${advice}. If the file has changed, choose it again.`);
      const answer = await send(body) ?? [lost, ...(storing ? previewed : [])];
      sending = false;
      outcome.replaceChildren(...(edited && !storing ? [] : answer));
      if (!edited) outcome.focus();
    });
  }

  // The clipboard is closed to pages on plain HTTP; the text is then left selected.
  function offerCopy(button) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      const text = document.getElementById(button.dataset.copy);
      getSelection().selectAllChildren(text);
      try {
        await navigator.clipboard.writeText(text.textContent);
        button.textContent = "Copied";
      } catch {
        button.textContent = "Selected: copy it now";
      }
    });
  }

  document.querySelectorAll("form.previewed").forEach(drivePreview);
  document.querySelectorAll("[data-copy]").forEach(offerCopy);
})();
