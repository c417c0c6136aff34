// What the visitor has chosen, and which of the engine's trees and numbers that points to.

const WHOLE_LIST = { sample: null, reading: null, answers: [] };
const DEFAULTS = { list: "perturbed", relations: "off" }; // A URL leaves them out.

class Store {
  listeners = new Set();
  state = { word: 1, list: 0, relations: false, shake: null, step: null, ...WHOLE_LIST };
  steps = {};

  // `onChange` hears of the visitor's own choices, and `onSave` is there if the home can save.
  constructor(home = {}) {
    this.home = home;
  }

  // Show a sentence. `parameters` are as in a URL, and what they name that is not there is left out.
  // If they are a link's, the visitor is told so.
  load(data, parameters, fromLink = false) {
    this.data = data;
    const within = (name, items) => (items[parameters[name] - 1] ? parameters[name] - 1 : null);
    const list = Math.max(0, data.lists.findIndex((list) => slug(list) === parameters.list));
    const { members, readings, choices, distinct } = data.lists[list];
    const narrows = members.length === distinct;
    const arcs = (parameters.answers ?? "").split(",").map((arc) => arc.split(":").map(Number));
    const offered = ([word, head]) =>
      choices.some((c) => c.words[0] === word && c.answers.some((a) => a.head === head));
    const { shake } = parameters;
    this.state = {
      word: within("word", data.forms) + 1,
      list,
      relations: parameters.relations === "on",
      shake,
      step: shake && shake === this.state.shake ? this.state.step : null,
      sample: within("sample", members),
      reading: narrows ? within("reading", readings) : null,
      answers: narrows ? arcs.filter(offered) : [],
    };
    if (!this.agreeing().length) Object.assign(this.state, WHOLE_LIST);
    if (!data.axes.includes(shake)) this.state.shake = null;
    const taken = Object.entries(this.parameters());
    const asked = (name) => fromLink && parameters[name] !== DEFAULTS[name] && parameters[name];
    this.refused = taken.filter(([name, value]) => asked(name) && asked(name) !== value);
    this.tell();
  }

  parameters() {
    const { word, list, relations, shake, sample, reading, answers } = this.state;
    return {
      word: String(word),
      list: list ? slug(this.list) : "",
      sample: sample === null ? "" : String(sample + 1),
      reading: reading === null ? "" : String(reading + 1),
      answers: answers.map((arc) => arc.join(":")).join(","),
      relations: relations ? "on" : "",
      shake: shake ?? "",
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
    this.refused = [];
    Object.assign(this.state, changes);
    this.tell();
    if (Object.keys(changes).join() !== "step") this.home.onChange?.(changes);
  }

  // Choose a part of the list. Shaking shows other lists, so it stops.
  narrow(changes) {
    this.choose({ ...WHOLE_LIST, shake: null, step: null, ...changes });
  }

  tell() {
    this.shown = this.look();
    for (const listener of this.listeners) listener();
  }

  get list() {
    return this.data.lists[this.state.list];
  }

  get narrowed() {
    return this.state.reading !== null || this.state.answers.length > 0;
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

  // The list's distinct trees that have the chosen reading and these arcs, the most typical first.
  agreeing(answers = this.state.answers, reading = this.state.reading) {
    const { members, typical, readings } = this.list;
    const allowed = reading === null ? null : new Set(readings[reading].members);
    const has = (i) => answers.every(([word, head]) => members[i].heads[word - 1] === head);
    return typical.filter((i) => (allowed?.has(i) ?? true) && has(i));
  }

  // The tree above the words, and each word's heads with their shares.
  look() {
    const { list, state } = this;
    let { mom: tree, ...frame } = this.frame(state.list);
    let title = "the MOM tree";
    if (this.narrowed) {
      const agreeing = this.agreeing();
      const k = agreeing.reduce((sum, i) => sum + list.counts[i], 0);
      const arcs = agreeing.flatMap((i) =>
        list.members[i].heads.flatMap((head, word) => [head, word + 1, list.counts[i]]),
      );
      [frame, tree] = [{ k, arcs }, list.members[agreeing[0]]];
      title = "the most typical";
    }
    if (state.sample !== null) [tree, title] = [list.members[state.sample], `tree ${state.sample + 1}`];
    return { tree, title, k: frame.k, shares: sharesOf(frame, this.data.forms.length) };
  }
}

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
