// Starts the page, switches between its two views, and binds the keys.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import * as progress from "./progress.js";
import * as study from "./study.js";

const POLL_MILLISECONDS = 20_000;
const CONTROL_OF_KEY = {
  " ": "turn", enter: "turn", 1: "rate-1", 2: "rate-2", 3: "rate-3", 4: "rate-4",
  u: "undo", s: "suspend", n: "in-notes", t: "formula",
};

const studying = () => location.hash !== "#progress";

function showView() {
  for (const [name, shown] of [["study", studying()], ["progress", !studying()]]) {
    byId(name).hidden = !shown;
    byId(`to-${name}`).ariaCurrent = shown ? "page" : null;
    if (shown) byId(name).focus({ preventScroll: true });
  }
  window.scrollTo(0, 0);
  return studying() ? study.refresh() : progress.refresh();
}

function onKey(event) {
  if (event.key === "Escape") return byId(studying() ? "study" : "progress").focus();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  // On some layouts, such as the French, the row of digits gives other characters.
  const key = event.code.match(/^Digit([1-4])$/)?.[1] ?? event.key.toLowerCase();
  if ([" ", "enter"].includes(key) && event.target.matches("button, select")) return;
  if (key === "enter" && event.target.matches("a")) return;
  const view = studying() ? "to-progress" : "to-study";
  const control = byId(key === "p" ? view : CONTROL_OF_KEY[key]);
  if (!control || control.closest("[hidden]")) return;
  event.preventDefault();
  if (event.repeat) return;
  if (control.matches("input")) control.focus();
  else control.click();
}

/** The choice lives in the address, so it survives a reload and each tab has its own. */
async function offerChapters() {
  const menu = byId("chapter");
  const { chapters } = (await ask("chapters")) ?? { chapters: [] };
  const chosen = new URLSearchParams(location.search).get("chapter");
  for (const name of chapters) menu.add(new Option(name, name, false, name === chosen));
  menu.hidden = chapters.length < 2;

  let stepping = false; // arrow keys change the choice at each step, and need to keep the focus
  menu.onkeydown = (event) => (stepping = event.key.startsWith("Arrow"));
  menu.onpointerdown = () => (stepping = false);
  menu.onchange = () => {
    const query = menu.value && `?${new URLSearchParams({ chapter: menu.value })}`;
    history.replaceState(null, "", `/${query}${location.hash}`);
    if (!stepping) byId(studying() ? "study" : "progress").focus({ preventScroll: true });
    study.refresh({ keep: false });
    if (!studying()) progress.refresh();
  };
}

await Promise.all([MathJax.startup.promise, offerChapters()]);
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", showView);
window.addEventListener("focus", () => studying() && study.refresh());
setInterval(() => studying() && !study.hasCard() && study.refresh(), POLL_MILLISECONDS);
await showView();
