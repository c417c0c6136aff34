// The decisions about one file. Each goes into the browser's storage before anything else hears of it.
//
// `decisions` holds {sentence: {word: cells}}, where null takes back a check that the file came with.
// Each step of `history` holds a place, and what its sentences' decisions were before it.

const [LEDGER_PREFIX, LEDGER_VERSION, MOST_STEPS] = ["tremula decisions ", 1, 200];

const isRecord = (value) => value?.constructor === Object;
const isCells = (cells) =>
  Array.isArray(cells) && cells.length === 3 && Number.isInteger(cells[HEAD]) && cells.slice(1).every((cell) => typeof cell === "string");
const byNumber = (record, isSound) =>
  isRecord(record) && Object.entries(record).every(([key, value]) => /^[1-9]\d{0,8}$/.test(key) && isSound(value));
const areDecisions = (all) => byNumber(all, (decided) => byNumber(decided, (cells) => cells === null || isCells(cells)));
const isPlace = (place) => Array.isArray(place) && place.length === 2 && place.every(Number.isInteger);

class Ledger {
  decisions = {};
  saved = {};
  history = [];
  place = null;
  fault = "";

  constructor(key, name) {
    Object.assign(this, { key, name });
    this.read();
  }

  static all() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(LEDGER_PREFIX));
      return keys.map((key) => new Ledger(key.slice(LEDGER_PREFIX.length)));
    } catch {
      return [];
    }
  }

  // Another tab may have the same file open, so this comes before every change.
  read() {
    if (this.fault === "unwritten") return; // Then this tab alone has the latest.
    try {
      const text = localStorage.getItem(LEDGER_PREFIX + this.key);
      if (text === (this.text ?? null)) return;
      const stored = JSON.parse(text) ?? { version: LEDGER_VERSION, decisions: {}, saved: {}, history: [] };
      const { version, name, decisions, saved, history, place } = stored;
      const sound = history.every((step) => isPlace(step.place) && areDecisions(step.before));
      if (version !== LEDGER_VERSION || !sound || !areDecisions(decisions) || !areDecisions(saved)) throw new TypeError();
      Object.assign(this, { text, decisions, saved, history, place: isPlace(place) ? place : null });
      this.name ??= String(name);
    } catch (error) {
      this.fault = error instanceof DOMException ? "unwritten" : "unread";
    }
  }

  write() {
    const { name, decisions, saved, history, place } = this;
    const text = JSON.stringify({ version: LEDGER_VERSION, name, decisions, saved, history, place });
    try {
      localStorage.setItem(LEDGER_PREFIX + this.key, text);
      [this.text, this.fault] = [text, ""];
    } catch {
      // Room can be made at the cost of a file whose decisions have all been saved.
      const spare = Ledger.all().find((other) => other.key !== this.key && !other.fault && !other.unsaved);
      if (!spare) return void (this.fault = "unwritten");
      spare.forget();
      this.write();
    }
  }

  // `changes` has the new decisions of each sentence that it names. It is one step to undo.
  record(changes, place) {
    const before = Object.fromEntries(Object.keys(changes).map((number) => [number, this.decisions[number] ?? {}]));
    this.history = [...this.history, { place, before }].slice(-MOST_STEPS);
    this.put(changes, place);
  }

  undo() {
    const step = this.history.pop();
    if (step) this.put(step.before, step.place);
    return step;
  }

  put(changes, place) {
    const entries = Object.entries({ ...this.decisions, ...changes });
    this.decisions = Object.fromEntries(entries.filter(([, decided]) => Object.keys(decided).length));
    this.place = place;
    this.write();
  }

  markSaved(decisions) {
    this.read();
    this.saved = decisions;
    this.write();
  }

  forget() {
    localStorage.removeItem(LEDGER_PREFIX + this.key);
  }

  get count() {
    return Object.values(this.decisions).reduce((sum, decided) => sum + Object.keys(decided).length, 0);
  }

  get unsaved() {
    const differences = Object.keys({ ...this.decisions, ...this.saved }).flatMap((number) => {
      const [now, then] = [this.decisions[number] ?? {}, this.saved[number] ?? {}];
      return Object.keys({ ...now, ...then }).filter((word) => String(now[word]) !== String(then[word]));
    });
    return differences.length;
  }
}
