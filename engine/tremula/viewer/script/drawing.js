// Words with arcs above and below them. A scene says where everything goes: see `data.of_diagram`.
// Arcs keep their elements from one scene to the next, so that they thicken and fade in place.

const [PADDING, LABEL_HEIGHT] = [12, 15];
const LABEL_PLACES = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9]; // Along the arc, the best first.
const MOST_ANIMATED = 250;
const FADE_MS = 200;

class Drawing extends Frame {
  arcs = new Map();
  lit = 0;

  constructor({ largest = 1, onWord } = {}) {
    super(largest);
    this.onWord = onWord;
    this.layers = { arcs: svg("g"), labels: svg("g"), bars: svg("g") };
    this.words = svg("g", { role: onWord ? "radiogroup" : "list", "aria-label": "Words" });
    for (const layer of Object.values(this.layers)) set(layer, { "aria-hidden": true });
    const { arcs, labels, bars } = this.layers;
    this.svg = svg("svg", { role: "group", class: "words" }, arcs, labels, this.words, bars);
    this.scroller.append(this.svg);

    const wordAt = (event) => Number(event.target.closest("[data-word]")?.dataset.word ?? 0);
    set(this.svg, {
      onpointerover: (event) => event.pointerType !== "touch" && this.light(wordAt(event)),
      onpointerleave: () => this.light(0),
      onclick: (event) => wordAt(event) && onWord?.(wordAt(event)),
      onkeydown: (event) =>
        arrows(event, [...this.words.children], (i) => onWord(i + 1), this.scene.rtl),
    });
    const byKeyboard = (event) => event.target.matches(":focus-visible");
    this.element.addEventListener("focusin", (event) => byKeyboard(event) && this.light(wordAt(event)));
    this.element.addEventListener("focusout", () => this.light(0));
  }

  draw(scene) {
    const before = this.scene;
    this.scene = scene;
    this.floor = scene.arcs.some((arc) => arc.share != null) ? 54 : 42;
    const [top, depth] = [scene.top + PADDING, scene.depth && scene.depth + PADDING];
    const sentence = scene.forms.join(" ");
    const isNew = sentence !== before?.forms.join(" ");
    this.scroller.dir = scene.rtl ? "rtl" : "ltr";
    if (isNew) {
      this.arcs.clear();
      fill(this.layers.arcs);
      this.scroller.scrollLeft = this.lit = 0;
    }
    set(this.svg, {
      viewBox: `0 ${-top} ${scene.width} ${top + this.floor + depth}`,
      direction: this.scroller.dir,
      "aria-label": `Arcs over: ${sentence}`,
    });
    // Arcs glide only while the words stand still, and while there are few enough to be quick.
    const glides = scene.width === before?.width && scene.arcs.length < MOST_ANIMATED;
    this.svg.classList.toggle("gliding", glides);
    this.byWord = scene.forms.map(() => []);
    for (const arc of scene.arcs) this.byWord[arc.word - 1].push(arc);
    for (const arcs of this.byWord) arcs.sort((a, b) => a.below - b.below || b.share - a.share);
    this.drawArcs(glides);
    this.drawWords(isNew);
    this.drawBars();
    this.light(this.lit, true);
    if (isNew || scene.width !== before.width) this.resize();
    if (isNew || scene.word !== before.word) this.reveal();
  }

  drawArcs(glides) {
    const leaving = new Map(this.arcs);
    const faintest = Math.min(0.2, 15 / (this.scene.arcs.length + 1)); // Or they make a solid mass.
    for (const arc of this.scene.arcs) {
      const key = `${arc.head} ${arc.word} ${arc.below}`;
      if (!leaving.delete(key)) {
        const ends = { "data-head": arc.head, "data-word": arc.word, "data-below": arc.below };
        const parts = [svg("path", { fill: "none" }), svg("path", { stroke: "none" })];
        this.arcs.set(key, svg("g", { class: "arc", ...ends }, parts));
        this.layers.arcs.append(this.arcs.get(key));
      }
      const element = this.arcs.get(key);
      const weight = arc.weight ?? (arc.share == null ? 1.7 : 0.8 + 2.9 * arc.share);
      const solid = arc.share == null || arc.gold || !arc.below;
      const strength = solid ? 1 : Math.min(1, faintest + 1.1 * arc.share ** 0.7).toFixed(2);
      const [course, arrow] = this.paths(arc, weight);
      set(element, { style: `color:${arc.colour};--strength:${strength}`, "data-share": arc.share });
      element.classList.toggle("wrong", Boolean(arc.wrong));
      const dashes = arc.wrong && arc.share == null ? "5 3" : null;
      const line = { "stroke-width": weight.toFixed(2), "stroke-dasharray": dashes };
      set(element.firstChild, { d: course, ...line });
      set(element.lastChild, { d: arrow });
    }
    for (const [key, element] of leaving) {
      this.arcs.delete(key);
      set(element, { class: "gone", "data-word": null });
      if (glides) setTimeout(() => element.remove(), FADE_MS);
      else element.remove();
    }
  }

  // The line and the arrowhead. The line rises and falls in what are all but quarter ellipses.
  paths(arc, weight) {
    const { start, end, height } = arc;
    const [base, way] = arc.below ? [this.floor, 1] : [0, -1];
    const barb = 1.9 + 0.75 * weight;
    const [neck, apex, waist] = [1.7 * barb, height, 0.55 * height].map((y) => base + way * y);
    const reach = Math.sign(end - start) * reachOf(arc);
    const bend = 0.45 * reach;
    const path = (words, ...numbers) => String.raw(words, ...numbers.map((x) => x.toFixed(1)));
    const rise = path`M${start} ${base}C${start} ${waist} ${start + bend} ${apex} ${start + reach} ${apex}`;
    const fall = path`H${end - reach}C${end - bend} ${apex} ${end} ${waist} ${end} ${neck}`;
    return [
      arc.head ? rise + fall : path`M${end} ${apex}V${neck}`,
      path`M${end} ${base}L${end - barb} ${neck + way}h${2 * barb}z`,
    ];
  }

  drawWords(isNew) {
    const { forms, tags, centres, widths, word } = this.scene;
    if (isNew) {
      const role = this.onWord ? "radio" : "listitem";
      const cell = (form, i) =>
        svg("g", { class: "word", "data-word": i + 1, role }, [
          svg("rect", { class: "cell", y: 1, rx: 7 }),
          svg("text", { class: "form", y: 21 }, form),
          svg("text", { class: "tag", y: 37 }),
        ]);
      fill(this.words, forms.map(cell));
    }
    [...this.words.children].forEach((element, i) => {
      const [cell, , tag] = element.children;
      const chosen = i + 1 === word;
      set(element, { transform: `translate(${centres[i]})`, "aria-label": this.describe(i) });
      if (this.onWord) set(element, { "aria-checked": chosen, tabindex: chosen ? 0 : -1 });
      element.classList.toggle("chosen", chosen);
      set(cell, { x: 2 - widths[i] / 2, width: widths[i] - 4, height: this.floor - 2 });
      if (tag.textContent !== tags[i]) tag.textContent = tags[i];
    });
  }

  describe(i) {
    const { forms, tags } = this.scene;
    const heads = this.byWord[i].slice(0, 3).map((arc) => {
      const facts = [arc.share != null && percent(arc.share), arc.relation ?? arc.label];
      const said = [...new Set([...facts, arc.wrong && "wrong", arc.gold && "gold"])].filter(Boolean);
      const head = arc.head ? forms[arc.head - 1] : "the root";
      return said.length ? `${head} (${said.join(", ")})` : head;
    });
    return `${forms[i]} ${tags[i]}${heads.length ? `: depends on ${heads.join(" or ")}` : ""}`;
  }

  // Under each word, its heads' shares as one stacked bar. There is one path for each colour.
  drawBars() {
    const paths = {};
    this.byWord.forEach((arcs, i) => {
      let x = this.scene.centres[i] - 18;
      for (const { share, colour } of arcs.filter((arc) => arc.share)) {
        const width = Math.max(36 * share - 0.6, 0.3).toFixed(1);
        paths[colour] = `${paths[colour] ?? ""}M${x.toFixed(1)} 43h${width}v4h-${width}z`;
        x += 36 * share;
      }
    });
    fill(this.layers.bars, Object.entries(paths).map(([fill, d]) => svg("path", { fill, d })));
  }

  // Bring out a word's arcs, all with their shares, and the heads that they come from.
  light(word, anyway = false) {
    if (word === this.lit && !anyway) return;
    this.lit = word;
    const own = this.byWord[word - 1] ?? [];
    for (const element of this.svg.querySelectorAll(".lit")) element.classList.remove("lit");
    for (const arc of own) {
      this.arcs.get(`${arc.head} ${word} ${arc.below}`).classList.add("lit");
      for (const end of [word, arc.head]) this.words.children[end - 1]?.classList.add("lit");
    }
    this.svg.classList.toggle("focused", word > 0);
    const shared = (arc) => ({ ...arc, label: arc.label || (arc.share ? percent(arc.share) : "") });
    this.drawLabels(word ? own.map(shared) : this.scene.arcs);
  }

  // The weightiest first. Below the words, one that finds no free place is left out.
  drawLabels(arcs) {
    const textOf = ({ wrong, gold, head, below, label }) => {
      const root = !head && label !== "root" && (label || !below) && "root";
      return [root, wrong ? "✕" : gold && "★", label].filter(Boolean).join(" ");
    };
    const ranked = arcs.filter(textOf).sort((a, b) => b.gold - a.gold || b.share - a.share);
    const taken = [];
    const labels = ranked.map((arc) => {
      const text = textOf(arc);
      const width = textWidth(text) + 8;
      const places = LABEL_PLACES.map((along) => this.pointOn(arc, along));
      const clear = ([x, y]) =>
        taken.every(([a, b, w]) => Math.abs(x - a) > (width + w) / 2 || Math.abs(y - b) > 13);
      const [x, y] = places.find(clear) ?? (arc.below ? [] : places[0]);
      if (x === undefined) return null;
      taken.push([x, y, width]);
      const box = { x: x - width / 2, y: y - LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT, rx: 7 };
      return svg("g", { class: "label", "data-head": arc.head, "data-word": arc.word }, [
        svg("rect", box),
        svg("text", { x, y: y + 4, style: `fill:${legible(arc.colour)}` }, text),
      ]);
    });
    fill(this.layers.labels, labels);
  }

  pointOn(arc, along) {
    const inset = Math.min(along, 1 - along) * Math.abs(arc.end - arc.start);
    const toClimb = inset < reachOf(arc) ? 1 - inset / reachOf(arc) : 0;
    const rise = arc.height * Math.sqrt(1 - toClimb ** 2);
    return [arc.start + along * (arc.end - arc.start), arc.below ? this.floor + rise : -rise];
  }
}

const reachOf = (arc) => Math.min(Math.abs(arc.end - arc.start) / 2, arc.slope * arc.height);

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 12px 'Source Sans', 'Source Sans 3', 'Noto Sans', Helvetica, Arial, sans-serif";
const textWidth = (text) => ruler.measureText(text).width;
