// Fixed arcs, each a [word, head]: which sets of them are refused, and the line that lists them.

const holds = (arcs, word, head) => arcs.some((arc) => arc[0] === word && arc[1] === head);
const arcOf = (arcs, word) => arcs.find((arc) => arc[0] === word);
const linkOf = (arcs) => arcs.map((arc) => arc.join(":")).join(",");

// The twin of `viewer.fixing.from_link`, but with null for what cannot be read.
function arcsOf(link) {
  if (!/^(\d+:\d+(,\d+:\d+)*)?$/.test(link)) return null;
  return link ? link.split(",").map((arc) => arc.split(":").map(Number)) : [];
}

// Why no tree can hold these arcs, or null if one can. The twin of `Fixed.check`.
function faultOf(arcs, forms) {
  const name = (word) => `${word} “\u2068${forms[word - 1]}\u2069”`;
  const words = (all) => `words ${new Intl.ListFormat("en-GB").format(all.sort((a, b) => a - b).map(name))}`;
  const heads = new Map();
  for (const [word, head] of arcs) {
    if (!word || Math.max(word, head) > forms.length) return `the words are 1 to ${forms.length}`;
    if (word === head) return `word ${name(word)} would be its own head`;
    if (heads.has(word)) return `word ${name(word)} would have two heads`;
    heads.set(word, head);
  }
  for (const word of heads.keys()) {
    const path = new Set([word]);
    for (const one of path) if (heads.has(heads.get(one))) path.add(heads.get(one));
    if (heads.get([...path].at(-1)) === word) return `the arcs of ${words([...path])} would make a cycle`;
  }
  const roots = [...heads.keys()].filter((word) => heads.get(word) === 0);
  return roots.length > 1 ? `${words(roots)} would be roots, but a tree has one root` : null;
}

function arcInWords({ forms }, [word, head]) {
  const name = (number, form = forms[number - 1]) => [
    html("em", {}, bdi(form)),
    forms.indexOf(form) !== forms.lastIndexOf(form) && html("small", {}, ` ${number}`),
  ];
  return html("span", {}, name(word), head ? [" on ", name(head)] : " as the root");
}

function fixedArcs(element, store) {
  const [arcs, news] = [html("p", { class: "row" }), html("p", { class: "faint", role: "status" })];
  const refusal = html("p", { class: "refusal", role: "alert" });
  fill(element, refusal, arcs, news);
  // The button is about to go, and the focus would be lost with it.
  const freeing = (act) => (event) => {
    const word = element.getRootNode().querySelector(".picture .word.chosen");
    if (!event.detail) word?.focus();
    act();
  };
  const depends = () => [store.data, linkOf(store.wanted), store.asked, store.refusal, store.filtered && store.shown.k];
  return rebuilt(depends, () => {
    const { data, wanted } = store;
    const chip = (arc) => {
      const label = arcInWords(data, arc);
      if (store.isSettled(arc[0])) return html("span", { class: "chip" }, label);
      const undo = freeing(() => store.free(arc[0]));
      const cross = html("span", { class: "cross" }, "×");
      return button([label, cross], undo, { class: "chip", "aria-label": `Undo ${label.textContent}` });
    };
    const loose = wanted.filter(([word]) => !store.isSettled(word));
    const all = loose.length > 1 && button("Undo all", freeing(() => store.refix([])), { class: "link" });
    fill(arcs, wanted.length > 0 && [html("b", {}, "Fixed"), wanted.map(chip), all]);
    fill(news, meaningOf(store));
    if (refusal.textContent !== store.refusal) fill(refusal, store.refusal);
  });
}

// What the fixed arcs have done to the numbers.
function meaningOf({ data, home, state, asked, filtered, shown }) {
  if (asked) return "Parsing again…";
  const held = data.fixed.length;
  const how = home.onFix ? "The rest was parsed around" : "The list was made around";
  const what = home.onFix ? (held > 1 ? "these arcs" : "this arc") : counted(held, "fixed arc");
  return [
    held > 0 && `${how} ${what}, so all shares and scores are conditional. `,
    filtered && "There is no parser here, so fixing an arc only keeps the trees that already have it. ",
    filtered && !shown.k && state.reading === null && "None is left, but the app could parse around it.",
  ];
}
