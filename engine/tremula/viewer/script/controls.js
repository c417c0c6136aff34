// What stands under the picture: its key, its switches, and its choices in words.

const term = (data, name, shown = name) => html("abbr", { title: data.terms[name] }, shown);

function legend(element, store) {
  set(element, { role: "status" });
  const depends = () => [store.data, store.list, store.shown.title, store.narrowed && store.shown.k, store.refused.length];
  return rebuilt(depends, () => {
    const { data, list, shown, state } = store;
    const { colours, mostRivals } = data.style;
    const mark = (sign, colour) => html("b", { style: `color:${legible(colour)}` }, sign);
    const chosen = store.narrowed || state.sample !== null;
    const rarest = list.arcs.length / 3 - data.forms.length - mostRivals;
    const leftOut = rarest > 0 && `, less the ${rarest} rarest`;
    const refused = store.refused.map(([name]) => name).join(" and ");
    const keys = [
      refused && html("b", {}, `The link’s ${refused} could not be found here.`),
      store.narrowed && html("b", {}, `${shown.k} of ${counted(list.k, "tree")} agree`),
      chosen && `Above: ${shown.title}`,
      [swatch(colours.MOM), chosen ? "In the " : "Above: the ", term(data, "MOM"), " tree"],
      [swatch(list.colour), chosen ? "Other arcs" : "Below: other arcs", leftOut],
      !chosen && ["Weight and %: the ", term(data, "marginal")],
      data.gold && [mark("✕", colours.wrong), " wrong"],
      data.gold && [mark("★", colours.gold), " ", term(data, "gold", data.goldName)],
      chosen && button("Show the whole list", () => store.narrow({}), { class: "link" }),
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
    const shake = button("Shake it", () => {
      store.playing = !store.state.shake && !matchMedia("(prefers-reduced-motion)").matches;
      const shake = store.state.shake ? null : store.data.axes[0];
      store.narrow({ shake, step: store.playing ? 0 : null });
    });
    fill(element, [
      lists.length > 1 && html("div", { class: "segments", role: "group", "aria-label": "List" }, lists),
      relations,
      shake,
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
  const relevant = ({ choices } = store.list) =>
    choices.find(({ words }) => words.includes(store.state.word)) ?? choices[0];
  const update = choices(element, store, () => [relevant()].filter(Boolean));
  return () => {
    element.hidden = Boolean(store.state.shake); // It is the list's own, and not the step's.
    update();
  };
}

// "with a red umbrella goes with [chased obl 56%] or [goat nmod 44%]". An answer narrows the list.
function choices(element, store, listed = () => store.list.choices) {
  return rebuilt(
    () => [store.list, listed()[0]],
    () => {
      const buttons = [];
      const line = ({ phrase, words: [word], answers, remainder }) => {
        const options = answers.map(({ head, form, relation, share }, i) => {
          const label = [
            head ? bdi(form) : "the root",
            answers.some((other) => other.form === form && other.head !== head) &&
              [" ", html("small", {}, `(word ${head})`)],
            head > 0 && relation && [" ", html("small", {}, relation)],
            " ",
            html("b", {}, `${share}%`),
          ];
          const others = () => store.state.answers.filter((arc) => arc[0] !== word);
          const held = () => store.state.answers.some(([w, h]) => w === word && h === head);
          const answer = button(label, () => {
            // An answer that no tree combines with the earlier ones takes their place.
            const all = [...others(), [word, head]];
            const answers = store.agreeing(all, null).length ? all : all.slice(-1);
            store.narrow({ word, answers: held() ? others() : answers });
          });
          answer.disabled = store.list.members.length < store.list.distinct;
          buttons.push(() => set(answer, { "aria-pressed": held() }));
          const sameVerb = i > 0 && head > 0 && answers[i - 1].head > 0;
          return [i ? " or " : " ", sameVerb ? "with " : head ? "goes with " : "is ", answer];
        });
        const rest = remainder > 0 && html("span", { class: "faint" }, ` · elsewhere ${remainder}%`);
        return html("p", { class: "choice" }, html("em", {}, bdi(phrase)), options, rest);
      };
      fill(element, listed().map(line));
      return () => buttons.forEach((refresh) => refresh());
    },
  );
}
