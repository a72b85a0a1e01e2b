// Small comforts on the site's pages, all of which also work without them.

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

setInterval(refreshGames, 10_000);
document.addEventListener("visibilitychange", refreshGames);
