// The panels: one word's heads, the readings, the distinct trees, and the scores.

const HEADS_SHOWN = 7;
const DIFFERENCES_SHOWN = 3;

function table(head, rows, attributes = {}) {
  const cells = ([name, ...others]) => [
    html("th", { scope: "row" }, name),
    others.map((cell) => html("td", {}, cell)),
  ];
  return html("table", attributes, [
    html("thead", {}, html("tr", {}, head.map((name) => html("th", { scope: "col" }, name)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, cells(row)))),
  ]);
}

const named = (list) => [swatch(list.colour), list.name];

function heads(element, store) {
  const onchange = () => store.choose({ word: picker.selectedIndex + 1 });
  const picker = html("select", { "aria-label": "Word", onchange });
  const body = html("div", { class: "wide" });
  fill(element, html("label", { class: "row" }, "Heads of", picker), body);
  return rebuilt(
    () => [store.data.forms.join("\n")],
    () => {
      fill(picker, store.data.forms.map((form, i) => html("option", {}, `${i + 1} · ${form}`)));
      return () => {
        picker.selectedIndex = store.state.word - 1;
        refill(body, headTable(store), chance(store));
      };
    },
  );
}

function headTable(store) {
  const { data, state, shown } = store;
  const i = state.word - 1;
  const lists = [...data.lists, ...(data.exact ? [data.exact] : [])];
  const columns = lists.map((list, n) => {
    if (n === state.list) return shown.shares[i];
    const whole = list === data.exact ? list : store.frame(n);
    return sharesOf(store.filtered ? frameOf(list, store.agreeing(list, null)) : whole, data.forms.length)[i];
  });
  const trees = { MOM: store.frame(state.list).mom.heads, "1-best": data.best, gold: data.gold };
  // The MOM and 1-best trees know nothing of a filter.
  const marks = Object.entries(trees).filter(([name, tree]) => tree && (name === "gold" || !store.filtered));
  const marked = [...(arcOf(store.fixed, state.word)?.slice(1) ?? []), ...marks.map(([, tree]) => tree[i])];
  const share = (column, heads) => heads.reduce((sum, head) => sum + (column.get(head) ?? 0), 0);
  const ranked = [...new Set([...marked, ...columns.flatMap((column) => [...column.keys()])])].sort(
    (a, b) => columns.map((c) => share(c, [b]) - share(c, [a])).find(Boolean) ?? a - b,
  );
  const room = ranked.length > HEADS_SHOWN ? HEADS_SHOWN - 1 : HEADS_SHOWN;
  const kept = [...new Set([...marked, ...ranked])].slice(0, room);
  const rest = ranked.filter((head) => !kept.includes(head));

  const tag = ([name]) =>
    html("span", { class: "mark", style: `color:${legible(data.style.colours[name])}` }, name);
  const fixing = (head, label) =>
    button(label, () => store.toggle(state.word, head), {
      class: "head",
      title: holds(store.wanted, state.word, head) ? "Fixed" : "Fix this head",
      "data-arc": `${state.word}:${head}`,
      "aria-pressed": holds(store.wanted, state.word, head),
    });
  const name = (head) => [
    fixing(head, head ? [bdi(data.forms[head - 1]), " ", html("small", {}, head)] : html("em", {}, "root")),
    marks.filter(([, tree]) => tree[i] === head).map((mark) => [" ", tag(mark)]),
  ];
  const bars = (heads) =>
    columns.map((column, n) => {
      const value = share(column, heads);
      const style = `width:${60 * value}%;background:${lists[n].colour}`;
      return html("span", { class: "bar" }, html("i", { style }), column.size ? percent(value) : "–");
    });
  const rows = ranked.filter((head) => kept.includes(head)).map((h) => [name(h), ...bars([h])]);
  if (rest.length) rows.push([html("em", {}, `${rest.length} others`), ...bars(rest)]);
  return table(["Head", ...lists.map(named)], rows, { class: "shares" });
}

// Saved CoNLL-U has another number than the screen, so say which is which.
function chance({ data, list, state, fixed, filtered }) {
  if (arcOf(fixed, state.word)) return html("p", { class: "faint" }, "This head is fixed, so its share says nothing of the parser.");
  const narrowings = [
    filtered && "These are shares of the trees that have the fixed arcs.",
    state.reading !== null && `The shares under ${list.name} are of the chosen reading’s trees alone.`,
  ].filter(Boolean);
  if (narrowings.length) return html("p", { class: "faint" }, narrowings.join(" "));
  if (!list.headProb || state.shake) return null;
  const head = list.mom.heads[state.word - 1];
  return html("p", { class: "faint" }, [
    `These are shares of the list. ${fixed.length ? "Given what is fixed, the" : "The"} estimated chance that `,
    head ? html("em", {}, bdi(data.forms[head - 1])) : "the root",
    " is right is ",
    html("b", {}, list.headProb[state.word - 1]),
    ", which is saved as ",
    term(data, "HeadProb"),
    ".",
  ]);
}

// Steps have no trees of their own to list.
function unshaken(element, store) {
  fill(element, html("p", { class: "faint" }, "These are of the list as it was set, not of this step."));
  return () => (element.hidden = !store.state.shake);
}

function readings(element, store) {
  const [questions, cards] = [html("div", { class: "choices" }), html("div", { class: "cards" })];
  const rest = html("p", { class: "faint" });
  const unfiltered = html("p", { class: "faint" }, "The readings are those of the whole list, with or without the arcs that you fixed.");
  fill(element, unfiltered, cards, rest, questions);
  const updateChoices = choices(questions, store);
  const update = rebuilt(
    () => [store.list],
    () => {
      const { list } = store;
      const buttons = list.readings.map(({ share, text }, reading) => {
        const choose = () => store.narrow(store.state.reading === reading ? {} : { reading });
        const words = html("span", { dir: store.data.rtl ? "rtl" : "ltr" }, text);
        const one = button([html("b", {}, `${share}%`), " ", words], choose, { class: "reading" });
        one.disabled = !isWhole(list);
        return one;
      });
      const drawn = list.readings.map(({ tree }) => readingPicture(store, tree));
      set(cards, { style: `--least:${SMALLEST * store.data.columns[0].width + 20}px` });
      fill(cards, buttons.map((one, i) => html("div", { class: "card" }, one, drawn[i])));
      fill(rest, [
        list.k === 1 && "A list of one tree says nothing about doubt. ",
        list.k > 1 && !list.choices.length && "No word has a second head in a tenth of the list. ",
        list.remainder > 0 && `Other readings: ${list.remainder}%. `,
        list.deciding < list.choices.length &&
          `The readings go by the first ${list.deciding} of these ${list.choices.length} choices. ` +
            "The others vary within each.",
      ]);
      return () => buttons.forEach((b, i) => set(b, { "aria-pressed": i === store.state.reading }));
    },
  );
  return () => {
    unfiltered.hidden = !store.filtered;
    update();
    updateChoices();
  };
}

// A reading's tree, in which only the arcs that tell the readings apart have colour and a relation.
function readingPicture({ data, list }, tree) {
  const atStake = new Set(list.choices.slice(0, list.deciding).flatMap((choice) => choice.words));
  const differs = ({ word, head }) =>
    atStake.has(word) && list.readings.some((other) => other.tree.heads[word - 1] !== head);
  const top = Math.max(...list.readings.flatMap((reading) => reading.tree.heights));
  const arcs = treeArcs(data, data.columns[0], tree, top).map((arc) => ({
    ...arc,
    colour: differs(arc) ? list.colour : "color-mix(in srgb, var(--ink) 48%, var(--paper))",
    label: differs(arc) ? arc.relation : "",
    weight: differs(arc) ? 3.4 : 1.1,
    fixed: holds(data.fixed, arc.word, arc.head),
  }));
  const { forms, rtl, tags } = data;
  const word = arcs.find(differs)?.word;
  const drawing = new Drawing();
  drawing.draw({ ...data.columns[0], forms, rtl, tags: tree.tags ?? tags, word, top, depth: 0, arcs });
  return drawing.element;
}

function samples(element, store) {
  const depends = () => [store.list, store.state.reading, linkOf(store.state.filter)];
  return rebuilt(depends, () => {
    const { data, list, state } = store;
    const listed = store.agreeing().sort((a, b) => a - b);
    const rows = listed.map((i) => [
      i + 1,
      list.counts[i],
      ...(list.uas ? [list.uas[i].toFixed(1)] : []),
      differences(data, list.mom, list.members[i]),
    ]);
    const head = ["Tree", "Count", ...(list.uas ? [term(data, "UAS")] : []), "Unlike the MOM tree"];
    const grid = table(head, rows, { class: "members", role: "grid", "aria-label": "Trees" });
    const elements = [...grid.tBodies[0].rows];
    const choose = (sample) => store.choose({ sample, shake: null, step: null });
    elements.forEach((row, n) => {
      row.onclick = () => choose(store.state.sample === listed[n] ? null : listed[n]);
    });
    grid.onkeydown = (event) => arrows(event, elements, (n) => choose(listed[n]));
    const left = list.distinct - list.members.length;
    fill(element, [
      html("p", { class: "row" }, [
        html("b", {}, named(list), ` · ${list.distinct} distinct of ${list.k}`),
        html("span", { class: "faint" }, [
          store.narrowed && `${listed.length} agree. `,
          left > 0 && `The ${left} rarest are not listed. `,
          "Choose a tree to draw it above.",
        ]),
      ]),
      html("div", { class: "tall" }, grid),
    ]);
    return () => {
      const chosen = listed.indexOf(store.state.sample);
      elements.forEach((row, n) => {
        set(row, { "aria-selected": n === chosen, tabindex: n === Math.max(chosen, 0) ? 0 : -1 });
      });
    };
  });
}

function differences({ forms, tags }, mom, tree) {
  const found = tree.heads.flatMap((head, i) => {
    const tag = tree.tags && tree.tags[i] !== tags[i] ? `/${tree.tags[i]}` : "";
    if (head === mom.heads[i] && !tag) return [];
    const moved = head !== mom.heads[i] && [" on ", head ? bdi(forms[head - 1]) : "the root"];
    return [[html("em", {}, bdi(forms[i])), tag, moved]];
  });
  const more = found.length - DIFFERENCES_SHOWN;
  const parts = found.slice(0, DIFFERENCES_SHOWN).map((part, i) => [i > 0 && ", ", part]);
  return html("span", {}, parts.length ? parts.flat(2) : "–", more > 0 && ` and ${more} more`);
}

const SCORES = {
  mom_uas: ["MOM UAS", "MOM", 1],
  oracle_uas: ["Oracle UAS", "oracle", 1],
  distinct_trees: ["Distinct trees", "distinct trees", 0],
  pairwise_distance: ["Pairwise distance", "pairwise distance", 1],
};

function scores(element, store) {
  return () => {
    const { data } = store;
    const all = data.lists.map((_, i) => store.frame(i).scores);
    const rows = Object.entries(SCORES)
      .filter(([key]) => key in all[0])
      .map(([key, [label, name, digits]]) => [
        term(data, name, label),
        ...all.map((one) => one[key].toFixed(digits)),
      ]);
    const title = data.gold ? `Against the ${data.goldName} tree` : "The lists";
    const caveats = [
      data.gold && data.fixed.length > 0 && "The UAS counts arcs that were fixed, so it is not the parser’s own. ",
      store.filtered && "These are of the whole lists, with or without the arcs that you fixed.",
    ];
    fill(element, table([title, ...data.lists.map(named)], rows, { class: "scores" }), html("p", { class: "faint" }, caveats));
  };
}
