// TeX from notes is untrusted. Only the packages listed here exist, which leaves out html (\href,
// \style, \class), require, autoload, newcommand, action and unicode. "ui/safe" strips the links
// and styles that \mmlToken and \bbox could still set.
window.MathJax = {
  loader: { load: ["ui/safe"], paths: { mathjax: "/mathjax" } },
  tex: {
    packages: [
      "base", "ams", "amscd", "bbox", "boldsymbol", "braket", "cancel", "cases", "centernot",
      "color", "extpfeil", "gensymb", "mathtools", "mhchem", "noundefined", "textmacros",
      "upgreek", "verb",
    ],
    processEscapes: false,
    processEnvironments: false,
    processRefs: false,
  },
  svg: { fontCache: "local" },
  options: {
    enableMenu: false,
    safeOptions: { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "none" } },
  },
  startup: { typeset: false },
};
