// What stands under the picture: its key, its switches, and its choices in words.

const term = (data, name, shown = name) => html("abbr", { title: data.terms[name] }, shown);

function legend(element, store) {
  set(element, { role: "status" });
  const rarest = ({ data, shown } = store) => {
    const above = shown.tree?.heads;
    const rivals = shown.shares.reduce((sum, heads, i) => sum + heads.size - heads.has(above?.[i]), 0);
    return Math.max(0, rivals - data.style.mostRivals);
  };
  const depends = () => [store.data, store.list, store.shown.title, store.narrowed && store.shown.k, store.state.reading, store.refused.length, rarest()];
  return rebuilt(depends, () => {
    const { data, list, shown, state } = store;
    const { colours } = data.style;
    const mark = (sign, colour) => html("b", { style: `color:${legible(colour)}` }, sign);
    const chosen = store.narrowed || state.sample !== null;
    const leftOut = rarest() > 0 && `, less the ${rarest()} rarest`;
    const refused = store.refused.map(([name]) => name).join(" and ");
    const all = store.filtered ? "Show all that agree" : "Show the whole list";
    const keys = [
      refused && html("b", {}, `The link’s ${refused} could not be found here.`),
      store.narrowed && html("b", {}, `${shown.k || "None"} of ${counted(list.k, "tree")} agree${shown.k > 1 ? "" : "s"}`),
      chosen && `Above: ${shown.title}`,
      [swatch(colours.MOM), chosen ? "In the " : "Above: the ", term(data, "MOM"), " tree"],
      [swatch(list.colour), chosen ? "Other arcs" : "Below: other arcs", leftOut],
      !chosen && ["Weight and %: the ", term(data, "marginal")],
      data.gold && [mark("✕", colours.wrong), " wrong"],
      data.gold && [mark("★", colours.gold), " ", term(data, "gold", data.goldName)],
      (state.reading ?? state.sample) !== null && button(all, () => store.narrow({}), { class: "link" }),
    ];
    fill(element, keys.filter(Boolean).map((key) => html("span", {}, key)));
  });
}

function toolbar(element, store) {
  const depends = ({ lists } = store.data) => [lists.map(slug).join(), lists[0].colour];
  return rebuilt(depends, () => {
    const switchTo = (list) => () => store.choose({ ...WHOLE_LIST, list });
    const lists = store.data.lists.map(({ name, colour }, i) =>
      button([swatch(colour), name], switchTo(i)),
    );
    const relations = button("Relations", () => store.choose({ relations: !store.state.relations }));
    const about = "Choose the head of the marked word. Or click an arc below the words, or drag a word to its head.";
    const fix = button("Fix an arc", () => store.pickUp(), { title: about });
    const shake = button("Shake it", () => {
      if (store.filtered) return store.refuse("The steps cannot be filtered. Undo the fixed arcs to shake the list.");
      store.playing = !store.state.shake && !matchMedia("(prefers-reduced-motion)").matches;
      const shake = store.state.shake ? null : store.data.axes[0];
      store.narrow({ shake, step: store.playing ? 0 : null });
    });
    fill(element, [
      lists.length > 1 && html("div", { class: "segments", role: "group", "aria-label": "List" }, lists),
      relations,
      shake,
      fix,
      html("span", { class: "gap" }),
      menu("Terms", () =>
        html("dl", {}, Object.entries(store.data.terms).map(([name, meaning]) => [
          html("dt", {}, name),
          html("dd", {}, meaning),
        ])),
      ),
      store.home.onSave && menu("Save", (close) => {
        const save = (name) => () => close(store.home.onSave(name));
        return Object.entries(store.data.formats).map(([name, label]) => button(label, save(name)));
      }),
    ]);
    return () => {
      lists.forEach((one, i) => set(one, { "aria-pressed": i === store.state.list }));
      set(relations, { "aria-pressed": store.state.relations });
      set(shake, { "aria-pressed": Boolean(store.state.shake) });
      relations.hidden = !store.list.mom.relations;
      shake.hidden = !store.data.axes.length;
      fix.hidden = store.data.forms.length < 2;
    };
  });
}

// A button that opens a small panel, which closes on Escape or when the focus leaves it.
function menu(label, content) {
  const panel = html("div", { class: "panel", tabindex: -1 });
  const show = (open) => {
    set(opener, { "aria-expanded": open });
    fill(panel, open && content(close)).hidden = !open;
  };
  const close = () => {
    show(false);
    opener.focus();
  };
  const opener = button(label, () => show(panel.hidden), { class: "quiet" });
  const element = html("div", { class: "menu" }, opener, panel);
  element.addEventListener("keydown", (event) => event.key === "Escape" && close());
  element.addEventListener("focusout", ({ relatedTarget }) => {
    if (!element.contains(relatedTarget)) setTimeout(() => show(false));
  });
  show(false);
  return element;
}

// The choice that the chosen word is part of, or else the closest one.
function oneChoice(element, store) {
  const relevant = (choices = choicesOf(store)) =>
    choices.find(({ words }) => words.includes(store.state.word)) ?? store.list.choices[0] ?? choices[0];
  const update = choices(element, store, () => [relevant()].filter(Boolean));
  return () => {
    element.hidden = Boolean(store.state.shake); // It is the list's own, and not the step's.
    update();
  };
}

// Parsed around an answer, a list no longer has that choice. It stays, so that the other can be tried.
function choicesOf({ list, answered, fixed, wanted }) {
  const gone = (word) => arcOf([...fixed, ...wanted], word) && !list.choices.some(({ words }) => words[0] === word);
  return [...[...answered.keys()].filter(gone).map((word) => answered.get(word)), ...list.choices];
}

// "with a red umbrella goes with [chased obl 56%] or [goat nmod 44%]". An answer fixes its arc.
function choices(element, store, listed = () => choicesOf(store)) {
  return rebuilt(
    () => [store.list, listed()[0], linkOf(store.state.filter), store.filtered && store.state.reading],
    () => {
      const buttons = [];
      const line = (choice) => {
        const { phrase, words: [word], answers } = choice;
        const shares = percentagesOf(store, choice);
        const options = answers.map(({ head, form, relation }, i) => {
          const label = [
            head ? bdi(form) : "the root",
            answers.some((other) => other.form === form && other.head !== head) &&
              [" ", html("small", {}, `(word ${head})`)],
            head > 0 && relation && [" ", html("small", {}, relation)],
            shares && [" ", html("b", {}, shares[i])],
          ];
          const answer = button(label, () => store.toggle(word, head), { "data-arc": `${word}:${head}` });
          buttons.push(() => set(answer, { "aria-pressed": holds(store.wanted, word, head) }));
          const sameVerb = i > 0 && head > 0 && answers[i - 1].head > 0;
          return [i ? " or " : " ", sameVerb ? "with " : head ? "goes with " : "is ", answer];
        });
        const rest = shares && shares.at(-1) !== "0%" && html("span", { class: "faint" }, ` · elsewhere ${shares.at(-1)}`);
        return html("p", { class: "choice" }, html("em", {}, bdi(phrase)), options, rest);
      };
      refill(element, listed().map(line));
      return () => buttons.forEach((refresh) => refresh());
    },
  );
}

// For a choice's answers and then the remainder, or null if there is nothing left to share out.
function percentagesOf({ fixed, filtered, shown }, { words: [word], answers, remainder }) {
  if (arcOf(fixed, word) || !shown.k) return null;
  if (!filtered) return [...answers.map(({ share }) => share), remainder].map((share) => `${share}%`);
  const counts = answers.map(({ head }) => Math.round(shown.k * (shown.shares[word - 1].get(head) ?? 0)));
  return [...counts, counts.reduce((rest, count) => rest - count, shown.k)].map((count) => percent(count / shown.k));
}
