// Finds, makes and typesets elements.

export const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A block for HTML that the server has rendered from notes and made safe. */
export const prose = (html) => element("div", { className: "prose", innerHTML: html });

export const counted = (number, noun) =>
  `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

export function typeset(...elements) {
  MathJax.texReset(); // or an equation's \label would be a duplicate when its card comes back
  MathJax.typeset(elements);
  MathJax.typesetClear();
  for (const parent of elements) {
    parent.querySelectorAll("mjx-container:not([display])").forEach(keepPunctuation);
  }
}

/** A browser may break the line after any picture, and so leave the ? after a formula alone. */
function keepPunctuation(formula) {
  const text = formula.nextSibling;
  const marks = text instanceof Text && text.data.match(/^[.,;:?!)]+/)?.[0];
  if (!marks || formula.parentNode.className === "unbroken") return;
  text.deleteData(0, marks.length);
  text.before(element("span", { className: "unbroken" }, formula, marks));
}
