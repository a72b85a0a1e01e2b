// Small comforts on the site's pages, all of which also work without them.

import { watchAttention } from "./attention.js";
import { markSolvedLessons } from "./solved.js";
import { stored } from "./storage.js";

for (const button of document.querySelectorAll("button[data-copies]")) {
  const source = document.getElementById(button.getAttribute("data-copies") ?? "");
  button.addEventListener("click", async () => {
    if (!source) return;
    getSelection()?.selectAllChildren(source);
    // There is no clipboard over plain HTTP. The text is then left selected.
    await navigator.clipboard?.writeText(source.textContent ?? "").then(
      () => button.replaceChildren("Copied"),
      () => {},
    );
  });
}

for (const select of document.querySelectorAll("form.filters select")) {
  select.addEventListener("change", () => select.closest("form")?.requestSubmit());
}

// After Back, a browser shows the filters as they were left, above the results from before that.
addEventListener("pageshow", () => {
  for (const form of document.forms) if (form.matches(".filters")) form.reset();
});

// A form that was refused is answered with a page. With this, a reload does not send it again.
if (document.querySelector(".complaint[role=alert]")) {
  history.replaceState(null, "", location.pathname.replace(/^\/account\/.*/, "/account"));
}

/** Keeps what was typed on the new-game form while a map is picked, there or in the library. */
function keepNewGame() {
  const [typed, form] = [
    stored("sessionStorage", "new game"),
    document.forms.namedItem("new-game"),
  ];
  const keep = () => {
    const fields = [...new FormData(form ?? undefined)].filter(([name]) => name !== "once");
    typed.save(fields);
    addToLinks();
  };
  const addToLinks = () => {
    for (const link of document.querySelectorAll("a[data-map]")) {
      const fields = new URLSearchParams(typed.load() ?? []);
      fields.set("map", link.getAttribute("data-map") ?? "");
      link.setAttribute("href", `/new?${fields}`);
    }
  };
  if (!form) return addToLinks();
  keep();
  addEventListener("pageshow", keep);
  form.addEventListener("input", keep);
  form.addEventListener("submit", () => typed.save(null));
}

/** Swaps in the server's latest list of games, unless the user is at work in it. */
async function refreshGames() {
  const games = document.getElementById("games");
  if (!games || document.hidden || games.querySelector(":focus-visible")) return;
  const page = await fetch(location.href).then(
    (reply) => reply.text(),
    () => "",
  );
  const latest = new DOMParser().parseFromString(page, "text/html").getElementById("games");
  if (latest && !latest.isEqualNode(games)) games.replaceWith(latest);
}

keepNewGame();
markSolvedLessons();
addEventListener("pageshow", markSolvedLessons);
watchAttention();
setInterval(refreshGames, 10_000);
document.addEventListener("visibilitychange", refreshGames);
