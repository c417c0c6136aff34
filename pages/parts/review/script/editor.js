// The editor: the chosen word with what can be done to it, its tree, and the list.

const NEW_SUBTYPE = /^([a-z]+):[a-z]+$/;
const TAKES_ALL_KEYS = "input:not([type=checkbox], [type=range]), textarea, select, [role=dialog], [role=listbox]:not(.rows)";
const TAKES_ENTER_OR_ARROWS = "button, a, summary, input, [role=slider], [role=button]";

class Editor {
  menu = new Menu(() => this.focus());
  list = new QueueList((place) => this.focus(this.work.go(place)));
  drawing = new Drawing({
    largest: 1.15,
    onWord: (word) => this.work.go([this.work.place[0], word]),
    onAttach: (word, head) => this.attach(word, head),
  });

  acts = {
    accept: () => this.decide(this.cells, true),
    suggestion: () => this.suggestion && this.decide(this.suggestion, true),
    head: () => this.drawing.attaching.pickUp(this.work.place[1]),
    relation: () => this.cells[HEAD] && this.chooseRelation(),
    tag: () => this.chooseTag(),
    uncheck: () => this.work.isOpen(this.work.place) || this.decide(null),
    previous: () => this.work.go(this.work.neighbour(-1)),
    next: () => this.work.go(this.work.neighbour(1)),
    everywhere: () => this.parts.offers.querySelector("button")?.click(),
    undo: () => this.work.undo(),
    save: () => this.work.save("conllu"),
  };

  constructor() {
    this.drawing.layers.bars.remove(); // They would show only the rivals' shares.
    const part = (name, attributes) => [name, html("div", { class: name, ...attributes })];
    this.parts = Object.fromEntries([
      ...["progress", "title", "finding", "text", "legend", "offers"].map((name) => part(name)),
      ...["notices", "remarks"].map((name) => part(name, { role: "status" })),
    ]);
    const control = (name, attributes) => [name, button("", (event) => this.click(name, event), attributes)];
    const shortcuts = { accept: "Enter", suggestion: "S", head: "H", relation: "R", tag: "T", uncheck: "X", undo: "U", save: "Control+S" };
    this.buttons = Object.fromEntries([
      ...Object.entries(shortcuts).map(([name, key]) => control(name, { class: name, "aria-keyshortcuts": key })),
      control("previous", { "aria-label": "Previous", title: "Previous (K or ↑)" }),
      control("next", { "aria-label": "Next", title: "Next (J or ↓)" }),
    ]);
    const { progress, title, finding, text, legend, offers, notices, remarks } = this.parts;
    const { accept, suggestion, head, relation, tag, uncheck, undo, save, previous, next } = this.buttons;
    const figure = (label, format) => button(label, () => this.work.save(format), { class: "link", title: `Save this picture as ${label}` });
    const gap = () => html("span", { class: "gap" });
    this.toOffers = button("", () => offers.scrollIntoView({ block: "nearest" }), { class: "link" }); // They may be out of sight.
    this.card = html("section", { class: "sheet", "aria-label": "The chosen word" }, [
      html("div", { class: "row" }, title, gap(), this.toOffers, figure("SVG", "svg"), figure("TikZ", "tex"), html("span", { class: "row" }, fill(previous, "‹"), fill(next, "›"))),
      finding,
      html("div", { class: "row acts" }, accept, suggestion, uncheck, gap(), head, relation, tag, this.menu.element),
      text,
      this.drawing.element,
      remarks,
      legend,
    ]);
    this.element = html("div", { class: "editor" }, html("div", { class: "row" }, progress, undo, save), notices, this.card, offers, this.list.element);
  }

  click(name, { detail: clicks }) {
    if (clicks > 1 && ["accept", "suggestion"].includes(name)) return; // The next word is yet to be seen.
    if (clicks && this.work.place) this.focus(); // So that Enter goes on meaning Accept.
    this.act(name);
  }

  act(name) {
    if (this.work.place || ["undo", "save"].includes(name)) this.acts[name]();
  }

  // For every key on the page, unless it is meant for something else.
  key(event) {
    const [target] = event.composedPath();
    if (event.altKey || target.closest?.(TAKES_ALL_KEYS) || this.drawing.attaching.drag) return;
    const isLatin = /^[\0-\x7f]+$/.test(event.key);
    const key = isLatin ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
    const letters = { a: "accept", s: "suggestion", h: "head", r: "relation", t: "tag", x: "uncheck", u: "undo", e: "everywhere", j: "next", k: "previous" };
    const unclaimed = !target.closest?.(TAKES_ENTER_OR_ARROWS) && { enter: "accept", arrowdown: "next", arrowup: "previous" };
    const name = (event.ctrlKey || event.metaKey ? !event.shiftKey && { z: "undo", s: "save" } : { ...letters, ...unclaimed })[key];
    if (!name) {
      if (unclaimed && /^arrow(left|right)$/.test(key) && !target.matches?.(".word") && this.work.place) this.stepAside(key);
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat || name === "next" || name === "previous") this.act(name);
  }

  stepAside(key) {
    const [number, word] = this.work.place;
    const { forms, rtl } = this.view.sentence;
    this.work.go([number, Math.max(1, Math.min(forms.length, word + ((key === "arrowright") !== rtl ? 1 : -1)))]);
    this.focus();
  }

  get isBusy() {
    return !this.menu.element.hidden || Boolean(this.drawing.attaching.drag);
  }

  focus() {
    this.drawing.words.children[this.work.place[1] - 1].focus({ preventScroll: true });
    this.drawing.light(0);
  }

  decide(cells, onward = false) {
    this.work.decide([{ place: this.work.place, cells }], { onward });
  }

  // The new head comes with the relation that the model gives it, if the model has thought of it.
  attach(word, head) {
    const { sentence, tree } = this.view;
    const [old, relation, tag] = tree[word - 1];
    const likely = this.work.doubtAt([sentence.number, word])?.rivals[head];
    const kept = old ? relation : "dep";
    this.work.go([sentence.number, word]);
    if (head !== old) this.decide([head, head ? (likely ?? kept) : tree.find((cells) => !cells[HEAD])[RELATION], tag]);
    this.focus();
    if (head && !old && !likely && this.cells[HEAD]) this.chooseRelation();
  }

  chooseRelation() {
    const { relations } = this.work.data;
    const doubt = this.work.doubtAt(this.work.place);
    const isJudged = this.cells[HEAD] === doubt?.head;
    this.menu.open({
      label: "Relation",
      names: relations,
      present: this.cells[RELATION],
      likely: isJudged ? doubt.relations : [],
      isNew: (name) => relations.includes(name.match(NEW_SUBTYPE)?.[1]),
      choose: (name) => this.decide(this.cells.with(RELATION, name)),
    });
  }

  chooseTag() {
    const likely = this.work.doubtAt(this.work.place)?.tags;
    this.menu.open({ label: "Tag", names: this.work.data.tags, present: this.cells[TAG], likely, choose: (name) => this.decide(this.cells.with(TAG, name)) });
  }

  show(work) {
    this.work = work;
    const root = this.element.getRootNode();
    const held = root.activeElement;
    this.showProgress();
    this.card.hidden = !work.place;
    if (work.place) this.showWord();
    this.renew("notices", notices(work));
    this.renew("remarks", remarks(work));
    this.renew("offers", offers(work), JSON.stringify(openOffers(work)));
    const offered = openOffers(work).length;
    this.label(this.toOffers, `${counted(offered, "place")} like your last change ↓`).hidden = !offered;
    this.list.update(work);
    const isLost = held && (!held.isConnected || held.hidden || held.disabled);
    if (work.place && (isLost || (held?.matches(".word") && !held.matches(".chosen") && !this.drawing.attaching.drag))) this.focus();
  }

  // A part that says the same is left alone, so that it keeps the focus and is not read out again.
  renew(name, children, look = "") {
    const [part, fresh] = [this.parts[name], html("div", {}, children)];
    look += fresh.innerHTML + this.work.ledger.key;
    if (part.look !== look) fill(Object.assign(part, { look }), [...fresh.childNodes]);
  }

  showProgress() {
    const { ledger, saving, data } = this.work;
    const { done, left } = this.work.progress();
    const rest = left ? `${left.toLocaleString("en")} left` : data.more ? "none left in this list: raise Arcs to check for more" : "nothing left to check";
    this.renew("progress", [
      html("span", {}, html("b", {}, `${done.toLocaleString("en")} checked`), ` · ${rest}`),
      html("progress", { value: done, max: done + left || 1, "aria-label": "Checked" }),
    ]);
    const { undo, save } = this.buttons;
    const hasNewTrees = data.reparsed && this.work.savedBasis !== data.basis;
    const unsaved = ledger.unsaved ? `${ledger.unsaved.toLocaleString("en")} unsaved` : hasNewTrees && "new trees unsaved";
    this.label(undo, keyed("Undo", "U")).disabled = !ledger.history.length;
    this.label(save, [saving?.format === "conllu" ? "Saving…" : "Save the file", unsaved && html("small", {}, ` ${unsaved}`)]);
    set(save, { title: data.saves }).classList.toggle("main", Boolean(unsaved));
  }

  // A click is lost if what was pressed is replaced before the release.
  label(element, children) {
    const fresh = html("span", {}, children);
    return fresh.outerHTML === element.innerHTML ? element : fill(element, fresh);
  }

  showWord() {
    const { work, buttons } = this;
    const [number, word] = work.place;
    const { sentence, tree, checked, moved } = (this.view = work.view(number));
    const [doubt, done] = [work.doubtAt(work.place), checked.has(word)];
    const [head, relation, tag] = (this.cells = tree[word - 1]);
    this.suggestion = alternativeOf(this.view, word, doubt);

    this.renew("title", `Sentence ${sentence.id}, word ${word}${doubt?.rank ? ` · rank ${doubt.rank}` : ""}`);
    this.renew("text", context(sentence, word, Infinity, Infinity));
    const was = (sentence.first ?? sentence.tree)[word - 1];
    const again = sentence.first && "The rest was parsed again around it.";
    const [kind, reason] = done
      ? ["✓ checked", sameCells(was, this.cells) ? "" : ["It was ", difference(sentence, was, this.cells), ". ", again]]
      : moved.includes(word)
        ? ["moved", "Your decision left no room for its old head. Check the new one."]
        : doubt
          ? [doubt.kind, this.suggestion || sameCells(doubt.cells, was) ? quoting(doubt.reason) : "It was in doubt before your other decisions here."]
          : ["", "It is not among the words to check, but you can change it."];
    this.renew("finding", [html("b", {}, formOf(sentence, word)), kind && html("span", { class: done ? "kind done" : "kind" }, kind), html("span", {}, reason)]);

    this.label(buttons.accept, keyed(done ? "Go on" : "Accept", "Enter"));
    buttons.suggestion.hidden = !this.suggestion;
    if (this.suggestion) this.label(buttons.suggestion, keyed(["Make it ", difference(sentence, this.suggestion, this.cells)], "S"));
    this.label(buttons.uncheck, keyed("Uncheck", "X")).hidden = !done;
    const cell = (name, value) => keyed([html("small", {}, `${name} `), html("b", {}, value)], name[0]);
    this.label(buttons.head, cell("Head", formOf(sentence, head)));
    this.label(buttons.relation, cell("Relation", relation)).disabled = !head;
    this.label(buttons.tag, cell("Tag", tag));
    buttons.previous.disabled = !work.neighbour(-1);
    buttons.next.disabled = !work.neighbour(1);

    const scene = correctedScene(this.view, word, work.wordsOf(number), work.data.style);
    const look = JSON.stringify(scene);
    if (look !== this.look) this.drawing.draw(scene);
    this.look = look;
    this.showLegend(sentence, tree, word, done);
  }

  showLegend(sentence, tree, word, done) {
    const { colours } = this.work.data.style;
    const entry = ([head, share]) => [html("b", {}, formOf(sentence, head)), share != null && ` ${percent(share)}`];
    const head = tree[word - 1][HEAD];
    const own = sentence.heads[word - 1].find(([other]) => other === head) ?? [head];
    const rivals = rivalsOf(sentence, tree, word).map((rival, i) => [i > 0 && ", ", entry(rival)].flat());
    const whose = done ? "The checked" : head !== sentence.tree[word - 1][HEAD] ? "Its new" : sentence.supplied.includes(word) ? "The parser’s" : "The file’s";
    this.renew("legend", [
      html("span", {}, swatch(done ? colours.checked : colours.questioned), `${whose} head: `, entry(own)),
      html("span", {}, swatch(colours.rival), "Below, other heads: ", rivals.length ? rivals : "none"),
      html("span", { class: "faint" }, "Click one, or drag a word to its head. ? is left to check; a double line is checked."),
    ]);
  }
}
