// Typesets a formula as it is typed, and shows the prover's verdict on it.

import { ask } from "./api.js";
import { byId, element, prose, typeset } from "./dom.js";

const AGAIN = 1;
const GOOD = 3;
const field = byId("formula");

let current = null; // the card, what may be done to it, and the text last judged

export function offerTyping(card, actions) {
  current = { card, ...actions, judged: "" };
  byId("typing").hidden = !card.typable;
  field.value = "";
  byId("preview").replaceChildren();
  byId("verdict").replaceChildren();
}

/** While the text is half a formula, the last whole one stays, dimmed. */
function preview() {
  const tex = field.value.trim().replace(/^(\$+|\\[([])|(\$+|\\[)\]])$/g, "");
  MathJax.texReset();
  const picture = MathJax.tex2svg(tex, { display: true });
  const unfinished = picture.querySelector("[data-mjx-error]") !== null;
  byId("preview").classList.toggle("unfinished", unfinished);
  if (!tex) byId("preview").replaceChildren();
  else if (!unfinished) byId("preview").replaceChildren(picture);
}

async function check() {
  const asked = current;
  const text = field.value;
  if (!text.trim() || text === asked.judged) return asked.turn();
  byId("verdict").className = "";
  byId("verdict").replaceChildren("Checking…");
  const reply = await ask("prove", { card: asked.card.key, text });
  if (asked !== current || text !== field.value) return;
  byId("verdict").replaceChildren();
  if (!reply) return;
  asked.judged = text;
  showVerdict(reply, text);
  if (reply.verdict === "refuted") asked.suggest(AGAIN);
  if (reply.verdict === "proved") {
    if (byId("back").hidden) asked.suggest(GOOD);
    asked.turn();
  }
}

function showVerdict({ verdict, headline, explanation, position }, text) {
  const box = byId("verdict");
  box.className = verdict;
  box.append(element("b", {}, headline), prose(explanation));
  if (position !== null) {
    const letters = [...text, " "]; // the server counts code points
    const before = letters.slice(0, position).join("");
    const after = letters.slice(position + 1).join("");
    box.append(element("code", {}, before, element("mark", {}, letters[position]), after));
    field.setSelectionRange(before.length, before.length);
  }
  if (verdict !== "proved" && byId("back").hidden) {
    const next = "Change it, or press Enter again to see the answer.";
    box.append(element("p", { className: "quiet" }, next));
  }
  typeset(box);
}

field.oninput = () => {
  current.judged = "";
  byId("verdict").replaceChildren();
  preview();
};
byId("typing").onsubmit = (event) => {
  event.preventDefault();
  check();
};
