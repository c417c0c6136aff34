// What the visitor has chosen, and which of the engine's trees and numbers that points to.
//
// Arcs are fixed in one of two ways. Those of `data.fixed` were held by the engine, which parsed the
// rest around them. Where there is no engine to ask, the visitor's go into `state.filter`.

const WHOLE_LIST = { sample: null, reading: null };
const DEFAULTS = { list: "perturbed", relations: "off" }; // A URL leaves them out.

class Store {
  listeners = new Set();
  state = { word: 1, list: 0, relations: false, shake: null, step: null, filter: [], ...WHOLE_LIST };
  steps = {};
  asked = null; // The arcs that the engine has yet to answer for.
  refusal = "";
  answered = new Map(); // For a fixed word, the choice that it was part of.

  // `onChange` hears of the visitor's own choices. `onSave` is there if the home can save, and
  // `onFix` if it has an engine.
  constructor(home = {}) {
    this.home = home;
  }

  // Show a sentence. `parameters` are as in a URL, and what they name that is not there is left out.
  // If they are a link's, the visitor is told so.
  load(data, parameters, fromLink = false) {
    if (data.text !== this.data?.text) [this.refusal, this.answered] = ["", new Map()];
    this.data = data;
    const within = (name, items) => (items[parameters[name] - 1] ? parameters[name] - 1 : null);
    const list = Math.max(0, data.lists.findIndex((list) => slug(list) === parameters.list));
    const { members, readings } = data.lists[list];
    const { shake } = parameters;
    this.state = {
      word: within("word", data.forms) + 1,
      list,
      relations: parameters.relations === "on",
      shake,
      step: shake && shake === this.state.shake ? this.state.step : null,
      sample: within("sample", members),
      reading: isWhole(data.lists[list]) ? within("reading", readings) : null,
      filter: [],
    };
    if (!this.home.onFix) this.loadFilter(parameters.fixed ?? "");
    if (this.narrowed && !this.agreeing().includes(this.state.sample)) this.state.sample = null;
    if (!data.axes.includes(shake) || this.filtered) this.state.shake = null;
    const { fixed, ...taken } = this.parameters();
    const asked = (name) => fromLink && parameters[name] !== DEFAULTS[name] && parameters[name];
    this.refused = Object.entries(taken).filter(([name, value]) => asked(name) && asked(name) !== value);
    this.tell();
  }

  loadFilter(link) {
    const arcs = arcsOf(link)?.filter((arc) => !holds(this.data.fixed, ...arc));
    const fault = arcs ? this.faultOf(arcs) : "they are not words’ numbers with their heads, such as 7:2,9:7";
    this.refusal = fault ? `The link’s fixed arcs were left out: ${fault}.` : "";
    this.state.filter = fault ? [] : arcs;
  }

  // With an engine, it is the engine's home that keeps `fixed`.
  parameters() {
    const { word, list, relations, shake, sample, reading, filter } = this.state;
    return {
      word: String(word),
      list: list ? slug(this.list) : "",
      sample: sample === null ? "" : String(sample + 1),
      reading: reading === null ? "" : String(reading + 1),
      relations: relations ? "on" : "",
      shake: shake ?? "",
      ...(!this.home.onFix && { fixed: linkOf(filter) }),
    };
  }

  // What is on the screen, for `files.saved`.
  visible() {
    const { list, sample, relations, shake } = this.state;
    const members = this.narrowed ? this.agreeing() : null;
    const step = this.axis && { [shake]: this.axis.values[this.step] };
    const tree = sample ?? members?.[0] ?? null;
    return { list, relations, members, tree, isSample: sample !== null, ...step };
  }

  choose(changes) {
    [this.refused, this.refusal] = [[], ""];
    Object.assign(this.state, changes);
    this.tell();
    if (Object.keys(changes).join() !== "step") this.home.onChange?.(changes);
  }

  // Choose a part of the list. Shaking shows other lists, so it stops.
  narrow(changes) {
    this.choose({ ...WHOLE_LIST, shake: null, step: null, ...changes });
  }

  fix(word, head) {
    const choice = this.list.choices.find(({ words }) => words[0] === word);
    if (choice && !arcOf(this.wanted, word)) this.answered.set(word, choice);
    this.choose({ word });
    if (!holds(this.wanted, word, head)) this.refix([...this.ownBut(word), [word, head]]);
  }

  free(word) {
    if (arcOf(this.wanted, word) && !this.isSettled(word)) this.refix(this.ownBut(word));
  }

  toggle(word, head) {
    if (holds(this.wanted, word, head)) this.free(word);
    else this.fix(word, head);
  }

  // Put `arcs` in the place of all the visitor's own. If they are refused, nothing changes.
  refix(arcs) {
    const fault = this.faultOf(arcs);
    if (fault) return this.refuse(`That arc was not fixed: ${fault}.`);
    arcs.sort(([a], [b]) => a - b);
    if (!this.home.onFix) return this.narrow({ filter: arcs });
    this.home.onFix((this.asked = arcs));
    this.choose(WHOLE_LIST);
  }

  faultOf(arcs) {
    const { forms, fixed, lists } = this.data;
    if (this.home.onFix) return faultOf(arcs, forms);
    if (arcs.length && !lists.every(isWhole)) return "the list is too long for this page to hold all its trees";
    const [settled] = arcs.find(([word]) => this.isSettled(word)) ?? [];
    if (settled) return `the list was made with the head of “\u2068${forms[settled - 1]}\u2069” fixed`;
    return faultOf([...fixed, ...arcs], forms);
  }

  refuse(refusal) {
    this.refusal = refusal;
    this.tell();
  }

  // The fixed arcs that the picture shows, and those that it will show once the engine has answered.
  get fixed() {
    return [...this.data.fixed, ...this.state.filter];
  }

  get wanted() {
    return this.asked ?? this.fixed;
  }

  ownBut(word) {
    return this.wanted.filter(([other]) => other !== word && !this.isSettled(other));
  }

  // Without an engine, what it once held cannot be undone.
  isSettled(word) {
    return !this.home.onFix && Boolean(arcOf(this.data.fixed, word));
  }

  tell() {
    this.shown = this.look();
    for (const listener of this.listeners) listener();
  }

  get list() {
    return this.data.lists[this.state.list];
  }

  get narrowed() {
    return this.state.reading !== null || this.filtered;
  }

  get filtered() {
    return this.state.filter.length > 0;
  }

  // The steps that are being played through, once the engine has sent them.
  get axis() {
    return this.steps[this.state.shake];
  }

  // Until the visitor moves it, the step is the one nearest to the list's own settings.
  get step() {
    const { values } = this.axis;
    const own = this.state.shake === "k" ? values.at(-1) : this.data.lists[0].sigma;
    const distances = values.map((value) => Math.abs(value - own));
    return Math.min(this.state.step ?? distances.indexOf(Math.min(...distances)), values.length - 1);
  }

  // A list as it is at the present step. Noise does not change K-best, so that has no sigma steps.
  frame(list, step) {
    return this.axis?.frames[list]?.[step ?? this.step] ?? this.data.lists[list];
  }

  // A list's distinct trees that pass the filter and have the reading, the most typical first.
  agreeing({ members, typical, readings } = this.list, reading = this.state.reading) {
    const allowed = reading === null ? null : new Set(readings[reading].members);
    const passes = (i) => this.state.filter.every(([word, head]) => members[i].heads[word - 1] === head);
    return typical.filter((i) => (allowed?.has(i) ?? true) && passes(i));
  }

  // The tree above the words, and each word's heads with their shares. If no tree agrees, it is null.
  look() {
    const { list, state } = this;
    let { mom: tree, ...frame } = this.frame(state.list);
    let title = "the MOM tree";
    if (this.narrowed) {
      const agreeing = this.agreeing();
      [frame, tree] = [frameOf(list, agreeing), list.members[agreeing[0]] ?? null];
      title = tree ? "the most typical" : "only what is fixed";
    }
    if (state.sample !== null) [tree, title] = [list.members[state.sample], `tree ${state.sample + 1}`];
    return { tree, title, k: frame.k, shares: sharesOf(frame, this.data.forms.length) };
  }
}

const isWhole = (list) => list.members.length === list.distinct;

// Some of a list's distinct trees, counted as in `data.frame`.
const frameOf = ({ members, counts }, chosen) => ({
  k: chosen.reduce((sum, i) => sum + counts[i], 0),
  arcs: chosen.flatMap((i) => members[i].heads.flatMap((head, word) => [head, word + 1, counts[i]])),
});

const slug = (list) => list.name.toLowerCase();

// For each word from 0, a map from its heads to their shares.
function sharesOf({ arcs, k }, words) {
  const shares = Array.from({ length: words }, () => new Map());
  for (let i = 0; i < arcs.length; i += 3) {
    const heads = shares[arcs[i + 1] - 1];
    heads.set(arcs[i], (heads.get(arcs[i]) ?? 0) + arcs[i + 2]);
  }
  for (const heads of shares) for (const [head, count] of heads) heads.set(head, count / k);
  return shares;
}

// Write the viewer's parameters into a query string, leaving the others as they are.
function merged(query, parameters) {
  const all = new URLSearchParams(query);
  for (const [name, value] of Object.entries(parameters)) {
    if (value) all.set(name, value);
    else all.delete(name);
  }
  return all.toString();
}
