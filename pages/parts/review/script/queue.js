// The list of what is done and what is left. A sentence's rows are made again only when it changes.

const formOf = (sentence, word) => (word ? bdi(sentence.forms[word - 1]) : html("i", {}, "root"));

// A sentence that quotes the user's words. Each is set apart, or one that runs from right to left
// would take the figures after it along.
const quoting = (text) => html("span", {}, text.split(/(?<=“)(.+?)(?=”)/s).map((part, i) => (i % 2 ? bdi(part) : part)));

// In words, the cells that differ from `old`: "obl of saw", "obj", "NOUN".
function difference(sentence, cells, old = []) {
  const [head, relation, tag] = cells.map((cell, i) => (i === HEAD ? cell : html("code", {}, cell)));
  const arc = head !== old[HEAD] ? (head ? [relation, " of ", html("b", {}, formOf(sentence, head))] : relation) : cells[RELATION] !== old[RELATION] && relation;
  const parts = [arc, cells[TAG] !== old[TAG] && tag].filter(Boolean);
  return html("span", {}, parts[0], parts[1] && [", ", parts[1]]);
}

// The word among so many of its neighbours.
function context({ forms, rtl }, word, earlier = 4, later = 14) {
  const start = Math.max(0, word - 1 - earlier);
  const [before, after] = [forms.slice(start, word - 1), forms.slice(word, word + later)].map((some) => some.join(" "));
  return html("span", { class: "context", dir: rtl ? "rtl" : "ltr" }, start > 0 && "… ", `${before} `, html("b", {}, forms[word - 1]), ` ${after}`);
}

class QueueList {
  groups = new Map();
  body = html("div", { class: "rows", role: "listbox", "aria-label": "Words to check" });
  element = html("div", { class: "queue" }, [
    html("div", { class: "entry titles", "aria-hidden": true }, ["", "Doubt", "Kind", "Word", "Now", "Alternative", "Sentence"].map((title) => html("span", {}, title))),
    this.body,
  ]);

  constructor(onChoose) {
    this.body.onclick = ({ target }) => {
      const place = target.closest("[data-place]")?.dataset.place;
      if (place) onChoose(place.split(",").map(Number));
    };
  }

  update(work) {
    const elements = [...work.queue].map(([number, doubts]) => {
      const view = work.view(number);
      if (!this.groups.has(number)) this.groups.set(number, { element: html("div", { role: "group" }) });
      const group = this.groups.get(number);
      const look = JSON.stringify(view.decided);
      if (group.sentence !== view.sentence || group.look !== look || group.doubts !== doubts) {
        const rows = work.wordsOf(number).map((word) => this.row(view, word, work.doubtAt([number, word]), work.data.reparsed));
        Object.assign(group, { sentence: view.sentence, look, doubts });
        set(fill(group.element, rows), { "aria-label": `Sentence ${view.sentence.id}`, style: `contain-intrinsic-height:${2 * rows.length}em` });
      }
      return group.element;
    });
    const { children } = this.body;
    if (elements.length !== children.length || elements.some((element, i) => element !== children[i])) fill(this.body, elements);
    this.element.hidden = !elements.length;
    this.select(work.place);
  }

  row(view, word, doubt, reparsed) {
    const { sentence, tree, checked, moved } = view;
    const [cells, done] = [tree[word - 1], checked.has(word)];
    const changed = !sameCells(cells, (sentence.first ?? sentence.tree)[word - 1]);
    const alternative = alternativeOf(view, word, doubt);
    return html("div", { class: done ? "entry done" : "entry", role: "option", "data-place": [sentence.number, word] }, [
      html("span", { class: "tick" }, done && "✓"),
      html("span", { class: "bar" }, doubt && [doubt.doubt.toFixed(2), html("i", { style: `width:${2.6 * doubt.doubt}em` })]),
      html("span", {}, moved.includes(word) ? "moved" : doubt?.kind),
      html("b", {}, formOf(sentence, word)),
      difference(sentence, cells),
      done ? html("i", {}, changed ? "changed" : reparsed ? "checked" : "accepted") : alternative ? difference(sentence, alternative, cells) : html("span"),
      context(sentence, word),
    ]);
  }

  // Only the list scrolls, and never the page.
  select(place) {
    const rows = [...(this.groups.get(place?.[0])?.element.children ?? [])];
    const row = rows.find((one) => one.dataset.place === String(place));
    if (row === this.chosen && row?.offsetTop === this.top) return;
    if (this.chosen) set(this.chosen, { "aria-selected": null });
    [this.chosen, this.top] = [row, row?.offsetTop];
    if (!row) return;
    set(row, { "aria-selected": true });
    const [own, box] = [row, this.body].map((element) => element.getBoundingClientRect());
    if (own.top < box.top || own.bottom + own.height > box.bottom) this.body.scrollTop += own.top - box.top - own.height;
  }
}
