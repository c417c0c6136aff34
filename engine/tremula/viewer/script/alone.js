// The viewer in a notebook or a saved file, where it has its own tabs and its own sentence picker.

const TABS = {
  Summary: ["heads", "scores"],
  Readings: ["unshaken", "readings"],
  Samples: ["unshaken", "samples"],
};

function start(name, content) {
  for (const host of document.getElementsByClassName(name)) {
    if (host.shadowRoot) continue;
    // Jupyter would take the arrow keys for its own shortcuts.
    const root = html("div", { class: "viewer alone", "data-lm-suppress-shortcuts": true });
    host.attachShadow({ mode: "open" }).append(html("style", {}, content.css), root);
    set(host, { style: null, "data-lm-suppress-shortcuts": true });
    build(root, content);
  }
}

function build(root, { sentences, isPage, version }) {
  const names = Object.keys(TABS);
  let tab;
  // Back undoes a change to the fixed arcs. Other choices take no place in the history.
  const follow = (changes = {}) => {
    const parameters = { sentence: String(picker.selectedIndex + 1), tab, ...store.parameters() };
    if (isPage) history[changes.filter ? "pushState" : "replaceState"](null, "", `#${merged("", parameters)}`);
  };
  const store = new Store({ onChange: follow });

  const options = sentences.map(({ text }, i) => html("option", {}, `${i + 1} · ${text.slice(0, 150)}`));
  const picker = html("select", { "aria-label": "Sentence" }, options);
  const footer = html("p", { class: "faint settings" });
  const open = (index, parameters, fromLink) => {
    const data = sentences[(picker.selectedIndex = index)];
    previous.disabled = index === 0;
    next.disabled = index === sentences.length - 1;
    const settings = data.lists[0].settings.replace(/^./, (letter) => letter.toUpperCase());
    fill(footer, [data.model, settings, `Made by Tremula ${version}.`].filter(Boolean).join(". "));
    store.steps = data.steps;
    store.load(data, { word: String(data.word), ...parameters }, fromLink);
  };
  const turn = (index) => {
    const { list, relations, shake } = store.parameters();
    open(index, { list, relations, shake });
    follow();
  };
  picker.onchange = () => turn(picker.selectedIndex);
  const step = (sign, label, by) =>
    button(sign, () => turn(picker.selectedIndex + by), { "aria-label": label });
  const [previous, next] = [step("‹", "Previous sentence", -1), step("›", "Next sentence", 1)];

  const panel = html("div", { class: "tabpanel", role: "tabpanel" });
  let remove;
  const showTab = (name) => {
    tab = name;
    remove?.();
    remove = mount(set(panel, { "aria-label": name }), store, TABS[name]);
    tabs.forEach((one, i) => {
      set(one, { "aria-selected": names[i] === name, tabindex: names[i] === name ? 0 : -1 });
    });
  };
  const chooseTab = (i) => (showTab(names[i]), follow());
  const tabs = names.map((name, i) => button(name, () => chooseTab(i), { role: "tab" }));
  const onkeydown = (event) => arrows(event, tabs, chooseTab);

  if (sentences.length > 1) root.append(html("div", { class: "row picker" }, previous, next, picker));
  mount(root, store, MAIN);
  root.append(html("div", { role: "tablist", onkeydown }, tabs), panel, footer);
  const arrive = () => {
    const linked = Object.fromEntries(new URLSearchParams(isPage ? location.hash.slice(1) : ""));
    const index = (linked.sentence || 1) - 1;
    if (sentences[index]) open(index, linked, true);
    else {
      open(0, {}); // The link's choices are of another sentence.
      store.refused = [["sentence"]];
      store.tell();
    }
    showTab(names.includes(linked.tab) ? linked.tab : names[0]);
  };
  if (isPage) addEventListener("popstate", arrive);
  arrive();
}
