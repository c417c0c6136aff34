// Choosing a relation or a tag: by a click, or by typing the start of it and Enter.

class Menu {
  input = html("input", { role: "combobox", "aria-controls": "names", "aria-expanded": true, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  options = html("div", { role: "listbox", id: "names" });
  element = html("div", { class: "menu", hidden: "" }, this.input, this.options);

  constructor(onClose) {
    this.onClose = onClose;
    set(this.input, { oninput: () => this.filter(), onkeydown: (event) => this.key(event), onblur: () => this.close() });
    this.options.onpointerdown = (event) => event.preventDefault(); // The box keeps the focus.
  }

  // `likely` holds [name, probability], to stand first. `isNew` says whether a typed name may be added.
  open({ label, names, present, likely = [], isNew = () => false, choose }) {
    Object.assign(this, { shares: new Map(likely), isNew, choose });
    this.names = [...new Set([...this.shares.keys(), ...names])];
    set(this.input, { "aria-label": label, placeholder: `${label}: type, then Enter` }).value = "";
    this.element.hidden = false;
    this.filter();
    this.point(this.shown.indexOf(present));
    this.input.focus({ preventScroll: true });
  }

  close() {
    this.element.hidden = true;
  }

  filter() {
    const typed = this.input.value.trim().toLowerCase();
    const fit = (name) => [name === typed, name.startsWith(typed), name.includes(`:${typed}`), true].indexOf(true);
    const by = [0, 1, 2].flatMap((grade) => this.names.filter((name) => fit(name.toLowerCase()) === grade));
    this.shown = !by.includes(typed) && this.isNew(typed) ? [...by, typed] : by;
    const option = (name, i) => {
      const remark = this.shares.has(name) ? percent(this.shares.get(name)) : !this.names.includes(name) && "new";
      return html("span", { role: "option", id: `name-${i}`, onclick: () => this.take(name) }, name, remark && html("small", {}, ` ${remark}`));
    };
    fill(this.options, this.shown.length ? this.shown.map(option) : html("small", {}, "There is none of that name."));
    this.point(0);
  }

  point(at) {
    this.at = Math.max(0, Math.min(this.shown.length - 1, at));
    this.shown.forEach((_, i) => set(this.options.children[i], { "aria-selected": i === this.at }));
    set(this.input, { "aria-activedescendant": `name-${this.at}` });
  }

  key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, ...(!this.input.value && { ArrowRight: 1, ArrowLeft: -1 }) }[event.key];
    event.stopPropagation();
    if (step) this.point(this.at + step);
    else if (event.key === "Escape") this.onClose();
    else if (event.key === "Enter" && this.shown.length) this.take(this.shown[this.at]);
    else return;
    event.preventDefault();
  }

  take(name) {
    this.onClose();
    this.choose(name);
  }
}
