// Typesets a notes file, then finds the card that the address names.

import { byId, typeset } from "./dom.js";

function seek() {
  document.querySelector(".sought")?.classList.remove("sought");
  const anchor = byId(decodeURIComponent(location.hash.slice(1)));
  const card = anchor?.closest("blockquote") ?? anchor?.nextElementSibling;
  card?.classList.add("sought");
  card?.scrollIntoView({ block: "center" });
}

await MathJax.startup.promise;
typeset(byId("notes"));
seek();
window.addEventListener("hashchange", seek);
