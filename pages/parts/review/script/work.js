// The annotator's work on one file: the queue, the place in it, and each act that changes either.
// Every act takes effect here at once. The server is told afterwards, and what it adds is optional.

const [ANSWER_WITHIN_MS, TELL_PLACE_AFTER_MS] = [8000, 400];

class Work {
  sentences = new Map();
  fresh = new Set(); // The sentences that have come since the file was last judged.
  queue = new Map(); // Each sentence's doubts, in the order of work.
  views = new Map();
  refused = {};
  objections = [];
  offers = [];
  place = null;

  constructor({ key, name }, { onChange, send }) {
    Object.assign(this, { onChange, send, ledger: new Ledger(key, name) });
    this.restored = this.ledger.count;
    this.namesake = Ledger.all().find((other) => other.name === name && other.key !== key && other.unsaved);
  }

  // A new ranking leaves the annotator where they are, with what is done above and the rest below.
  load(data) {
    const [old, before] = [this.queue, this.data];
    const follows = data.start && !this.acted;
    Object.assign(this, { data, complaint: "" });
    if (data.basis !== before?.basis) this.fresh.clear();
    this.learn(data.sentences);
    const [incoming, [here, word] = []] = [new Map(data.queue), (!follows && this.place) || undefined];
    this.queue = new Map();
    for (const [number, doubts] of old) {
      if (number !== here && !this.ledger.decisions[number]) continue;
      const news = incoming.get(number) ?? [];
      const stays = (doubt) => (number === here && doubt.word === word) || this.view(number).checked.has(doubt.word);
      const kept = doubts.filter(stays).map((doubt) => ({ ...doubt, rank: null }));
      this.queue.set(number, [...new Map([...kept, ...news].map((doubt) => [doubt.word, doubt])).values()]);
      if (number === here) this.fresh.delete(number); // Its word may need a new reason.
    }
    for (const [number, doubts] of incoming) if (!this.queue.has(number)) this.queue.set(number, doubts);
    if (follows) {
      const { sentence, doubt } = data.start;
      if (!this.doubtAt([sentence, doubt.word])) this.queue.set(sentence, [doubt, ...(this.queue.get(sentence) ?? [])]);
      this.place = [sentence, doubt.word];
    }
    this.place ??= this.nextOpen(this.ledger.place, true) ?? this.rows()[0] ?? null;
    this.tell();
  }

  learn(sentences) {
    for (const sentence of sentences) {
      this.sentences.set(sentence.number, sentence);
      this.fresh.add(sentence.number);
    }
  }

  // A sentence as it stands. Decisions that do not fit it are set aside, as the server will say.
  view(number) {
    const sentence = this.sentences.get(number);
    let decided = (!this.refused[number] && this.ledger.decisions[number]) || NOTHING_DECIDED;
    const last = this.views.get(number);
    if (last?.sentence === sentence && last.given === decided) return last;
    const given = decided;
    const within = (word) => word >= 0 && word <= sentence.tree.length;
    const fits = Object.entries(decided).every(([word, cells]) => within(word) && within(cells?.[HEAD] ?? 0));
    if (!fits || conflict(sentence, decided)) decided = NOTHING_DECIDED;
    const checked = checkedWords(sentence, decided);
    const tree = settled(sentence.tree, decided, checked);
    const moved = numbered(tree).filter((word) => !decided[word] && tree[word - 1] !== sentence.tree[word - 1]);
    this.views.set(number, { sentence, given, decided, checked, tree, moved });
    return this.views.get(number);
  }

  // A sentence's words in the list: the doubtful ones, and any other that a decision has touched.
  wordsOf(number) {
    const { decided, moved } = this.view(number);
    const doubted = (this.queue.get(number) ?? []).map(({ word }) => word);
    return [...new Set([...doubted, ...Object.keys(decided).map(Number), ...moved])];
  }

  rows() {
    return [...this.queue.keys()].flatMap((number) => this.wordsOf(number).map((word) => [number, word]));
  }

  doubtAt([number, word]) {
    const doubt = this.queue.get(number)?.find((one) => one.word === word);
    return doubt && { ...doubt, ...this.sentences.get(number).findings?.[word] };
  }

  isOpen([number, word]) {
    return !this.view(number).checked.has(word);
  }

  // What is left of this sentence comes first, then the sentences below it, then those above.
  nextOpen(place, orHere = false) {
    const [number, word] = place ?? [];
    const rows = this.rows();
    const start = Math.max(0, rows.findIndex((row) => row[0] === number));
    const own = rows.findIndex((row) => row[0] === number && row[1] === word);
    const later = rows.slice(own + !orHere).filter((row) => own >= 0 && row[0] === number);
    return [...later, ...rows.slice(start), ...rows].find((row) => this.isOpen(row));
  }

  progress() {
    const entries = Object.entries(this.ledger.decisions).filter(([number]) => !this.refused[number]);
    let done = this.data.checked.length;
    const marked = (this.data.marked ??= new Set(this.data.checked.map(String)));
    for (const [number, decided] of entries) {
      for (const [word, cells] of Object.entries(decided)) done += Boolean(cells) - marked.has(`${number},${word}`);
    }
    return { done, left: this.rows().filter((row) => this.isOpen(row)).length };
  }

  go(place) {
    if (!place) return;
    if (!this.queue.has(place[0])) this.insert(place[0]);
    Object.assign(this, { place, acted: true, complaint: "" });
    clearTimeout(this.telling);
    this.telling = setTimeout(() => this.tell(), TELL_PLACE_AFTER_MS);
    this.onChange();
  }

  // A sentence from outside the queue goes in just before the present one, to which work returns.
  insert(number) {
    const entries = [...this.queue];
    const at = Math.max(0, entries.findIndex(([other]) => other === this.place?.[0]));
    this.queue = new Map(entries.toSpliced(at, 0, [number, []]));
  }

  neighbour(step) {
    const [rows, [number, word]] = [this.rows(), this.place];
    const at = rows.findIndex((row) => row[0] === number && row[1] === word);
    return rows[at < 0 ? rows.findIndex((row) => row[0] === number) : at + step];
  }

  // Each item is a place and its cells, or null to uncheck it. Nothing changes unless all can.
  decide(items, { onward = false, offered = false } = {}) {
    this.ledger.read();
    const changes = {};
    for (const { place: [number, word], cells } of items) {
      const { sentence, decided } = this.view(number);
      const next = (changes[number] = { ...(changes[number] ?? decided), [word]: cells });
      if (!cells && !sentence.checked.includes(word)) delete next[word];
      const clash = conflict(sentence, next);
      if (!clash) continue;
      const others = clash.words.filter((other) => other !== word).map((other) => `“${sentence.forms[other - 1]}”`);
      this.complaint = `That would make ${clash.outcome} with ${others.join(" and ")}, which you have checked. Change or uncheck ${others.length > 1 ? "one of them" : "that"} first.`;
      return this.onChange();
    }
    const [{ place, cells }] = items;
    if (!offered) {
      const isSame = String(place) === String(this.last?.place);
      const old = isSame ? this.last.old : this.view(place[0]).tree[place[1] - 1];
      // A plain Accept leaves the last correction's offers standing.
      if (isSame || !cells || !sameCells(cells, old)) [this.last, this.offers] = [{ place, old }, []];
    }
    const isNews = (number) => JSON.stringify(changes[number]) !== JSON.stringify(this.view(Number(number)).decided);
    if (Object.keys(changes).some(isNews)) this.ledger.record(changes, place);
    for (const number of Object.keys(changes)) {
      delete this.refused[number];
      if (!this.queue.has(Number(number))) this.insert(Number(number));
    }
    this.changed(Number(Object.keys(changes)[0]), (onward && this.nextOpen(this.place)) || this.place);
  }

  undo() {
    this.ledger.read();
    const step = this.ledger.undo();
    if (!step) return;
    const [number, word] = step.place;
    if (String(step.place) === String(this.last?.place)) this.offers = [];
    const known = word >= 1 && word <= this.sentences.get(number)?.tree.length;
    this.awaitedPlace = known ? null : step.place;
    this.changed(number, known ? step.place : this.place);
  }

  discard() {
    this.ledger.read();
    const nothing = Object.keys(this.ledger.decisions).map((number) => [number, {}]);
    this.ledger.record(Object.fromEntries(nothing), this.place ?? [1, 1]);
    [this.last, this.offers, this.refused] = [null, [], {}];
    this.changed(null, this.nextOpen(null));
  }

  changed(number, place) {
    Object.assign(this, { touched: number, objections: [], restored: 0, namesake: null });
    if (place) this.go(place);
    // The picture is drawn first.
    clearTimeout(this.telling);
    this.telling = setTimeout(() => this.tell());
    if (!place) this.onChange();
  }

  save(format) {
    this.ledger.read();
    this.saving = { format, place: this.place, decisions: this.ledger.decisions };
    Object.assign(this, { unanswered: false, complaint: "" });
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => this.onChange((this.unanswered = true)), ANSWER_WITHIN_MS);
    this.tell();
  }

  tell() {
    const { key, decisions, unsaved } = this.ledger;
    clearTimeout(this.telling);
    if (this.saving) this.saving.decisions = decisions;
    this.token = `${Date.now()} ${Math.random()}`;
    const wanted = [...this.queue.keys(), this.awaitedPlace?.[0]].filter((number) => number && this.isStale(number));
    const { token, last, touched } = this;
    const save = this.saving && { format: this.saving.format, place: this.saving.place };
    const arc = (this.place && !this.data.provisional && this.doubtAt(this.place)?.rank) || null;
    this.send({ key, token, decisions, unsaved, wanted, last, touched, save, arc });
    this.onChange();
  }

  // The parser's arcs are inferred again around the decisions, so they depend on those too.
  isStale(number) {
    const sentence = this.sentences.get(number);
    if (!this.fresh.has(number)) return true;
    return sentence.inferred && sentence.around !== JSON.stringify(this.ledger.decisions[number]);
  }

  // An answer to any but the latest request is out of date, and another is on its way.
  hear({ token, basis, sentences, refused, objections, offers, file }) {
    if (token !== this.token || basis !== this.data.basis) return;
    this.token = null;
    this.learn(sentences.map((one) => ({ ...one, around: JSON.stringify(this.ledger.decisions[one.number]) })));
    Object.assign(this, { refused, objections, offers });
    const [number, word] = this.awaitedPlace ?? [];
    this.awaitedPlace = null;
    if (word >= 1 && word <= this.sentences.get(number)?.tree.length) this.go([number, word]);
    if (file && this.saving) {
      const href = URL.createObjectURL(new Blob([file.text]));
      html("a", { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      if (this.saving.format === "conllu") {
        this.ledger.markSaved(this.saving.decisions);
        this.savedBasis = basis;
      }
      clearTimeout(this.waiting);
      [this.saving, this.unanswered] = [null, false];
      this.tell();
    }
    this.onChange();
  }
}

const NOTHING_DECIDED = Object.freeze({});
