// Words with arcs above and below them. A scene says where everything goes: see `data.of_diagram`.
// Arcs keep their elements from one scene to the next, so that they thicken and fade in place.

const [PADDING, LABEL_HEIGHT] = [12, 15];
const LABEL_PLACES = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9]; // Along the arc, the best first.
const FAINT_BELOW = 0.05; // Rarer arcs are many, so they are drawn more cheaply, and do not glide.
const FADE_MS = 200;
const FIXED_WEIGHT = 4.6; // A fixed arc is a double line: a thick one, with a core of the paper's colour.

class Drawing extends Frame {
  arcs = new Map();
  labels = new Map();
  lit = 0;

  // With `onAttach(word, head)`, arcs can be clicked and dragged. The root is head 0.
  constructor({ largest = 1, onWord, onAttach } = {}) {
    super(largest);
    this.onWord = onWord;
    this.layers = { arcs: svg("g", { class: "arcs" }), lit: svg("g"), labels: svg("g"), bars: svg("g") };
    this.words = svg("g", { role: onWord ? "radiogroup" : "list", "aria-label": "Words" });
    for (const layer of Object.values(this.layers)) set(layer, { "aria-hidden": true });
    const { arcs, lit, labels, bars } = this.layers;
    this.svg = svg("svg", { role: "group", class: "words" }, arcs, lit, labels, this.words, bars);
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
    this.attaching = onAttach && new Attaching(this, onAttach);
  }

  draw(scene) {
    const before = this.scene;
    this.scene = scene;
    this.floor = scene.arcs.some((arc) => arc.share != null) ? 54 : 42;
    const [top, depth] = [scene.top + PADDING, scene.depth && scene.depth + PADDING];
    const sentence = scene.forms.join(" ");
    const isNew = scene.forms.join("\n") !== before?.forms.join("\n");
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
    const glides = Boolean(scene.glides) && scene.width === before?.width;
    this.svg.classList.toggle("gliding", glides);
    this.byWord = scene.forms.map(() => []);
    for (const arc of scene.arcs) this.byWord[arc.word - 1].push(arc);
    for (const arcs of this.byWord) arcs.sort((a, b) => a.below - b.below || b.share - a.share);
    this.drawArcs(glides);
    this.drawWords(isNew);
    this.drawBars();
    this.light(this.lit, true);
    this.attaching?.redrawn(isNew);
    if (isNew || scene.width !== before.width) this.resize();
    if (isNew) this.chosen = null;
    this.choose(scene.word);
  }

  choose(word) {
    if (word === this.chosen) return;
    this.chosen = word;
    [...this.words.children].forEach((element, i) => {
      const chosen = i + 1 === word;
      if (this.onWord) set(element, { "aria-checked": chosen, tabindex: chosen ? 0 : -1 });
      element.classList.toggle("chosen", chosen);
    });
    this.reveal();
  }

  drawArcs(glides) {
    const leaving = new Map(this.arcs);
    // Many arcs must be fainter, or they make a solid mass. Coarse steps save repainting them all.
    const faintest = 0.2 / 2 ** Math.max(0, Math.round(Math.log2(this.scene.arcs.length / 75)));
    for (const arc of this.scene.arcs) {
      const key = `${arc.head} ${arc.word} ${arc.below} ${isFaint(arc)} ${Boolean(arc.fixed)}`;
      if (!leaving.delete(key)) {
        const ends = { "data-head": arc.head, "data-word": arc.word, "data-below": arc.below };
        this.arcs.set(key, set(arcElement(isFaint(arc), arc.fixed), { class: arc.fixed ? "arc fixed" : "arc", ...ends }));
        this.layers.arcs.append(this.arcs.get(key));
      }
      const element = this.arcs.get(key);
      const solid = arc.share == null || arc.gold || !arc.below;
      const strength = solid ? 1 : Math.min(1, faintest + 1.1 * arc.share ** 0.7);
      const { start, end, height, colour, weight, wrong } = arc;
      const look = [start, end, height, colour, weight, wrong, arc.share, strength].join();
      if (look === element.look) continue;
      element.look = look;
      set(element, { "data-share": arc.share }).classList.toggle("wrong", Boolean(wrong));
      this.paint(element, arc, strength.toFixed(2));
    }
    for (const [key, element] of leaving) {
      this.arcs.delete(key);
      if (!glides || !element.firstChild) element.remove();
      else setTimeout(() => element.remove(), FADE_MS, set(element, { class: "gone" }));
    }
  }

  paint(element, arc, strength) {
    const weight = arc.fixed ? FIXED_WEIGHT : (arc.weight ?? (arc.share == null ? 1.7 : 0.8 + 2.9 * arc.share));
    const [course, arrow] = this.paths(arc, weight);
    set(element, { stroke: arc.colour, "stroke-opacity": strength, "stroke-width": weight.toFixed(2) });
    if (!element.firstChild) return set(element, { d: course + arrow });
    set(element, { fill: arc.colour, "fill-opacity": strength });
    const dashes = arc.wrong && arc.share == null && !arc.fixed ? "5 3" : null;
    set(element.firstChild, { d: course, "stroke-dasharray": dashes });
    if (arc.fixed) set(element.children[1], { d: course });
    set(element.lastChild, { d: arrow });
    return element;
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
    const { forms, tags, centres, widths } = this.scene;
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
      set(element, { transform: `translate(${centres[i]})`, "aria-label": this.describe(i) });
      set(cell, { x: 2 - widths[i] / 2, width: widths[i] - 4, height: this.floor - 2 });
      if (tag.textContent !== tags[i]) tag.textContent = tags[i];
    });
  }

  describe(i) {
    const { forms, tags } = this.scene;
    const heads = this.byWord[i].slice(0, 3).map((arc) => {
      const facts = [arc.share != null && percent(arc.share), arc.relation ?? arc.label, arc.fixed && "fixed"];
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
    for (const element of this.words.querySelectorAll(".lit")) element.classList.remove("lit");
    fill(this.layers.lit, own.map((arc) => this.paint(arcElement(false, arc.fixed), arc, 1)));
    for (const arc of own) {
      for (const end of [word, arc.head]) this.words.children[end - 1]?.classList.add("lit");
    }
    this.svg.classList.toggle("focused", word > 0);
    const shared = (arc) => ({ ...arc, label: arc.label || (arc.share ? percent(arc.share) : "") });
    this.drawLabels(word ? own.map(shared) : this.scene.arcs);
  }

  // The weightiest first. Below the words, one that finds no free place is left out.
  drawLabels(arcs) {
    const textOf = ({ wrong, gold, head, below, label }) => {
      const root = !head && !/^root\b/.test(label) && (label || !below) && "root";
      return [root, wrong ? "✕" : gold && "★", label].filter(Boolean).join(" ");
    };
    const ranked = arcs.filter(textOf).sort((a, b) => b.gold - a.gold || b.share - a.share);
    const [taken, old] = [[], this.labels];
    [this.labels, this.placed] = [new Map(), taken];
    for (const arc of ranked) {
      const text = textOf(arc);
      const width = textWidth(text) + 8;
      const places = LABEL_PLACES.map((along) => this.pointOn(arc, along));
      const clear = ([x, y]) =>
        taken.every(([a, b, w]) => Math.abs(x - a) > (width + w) / 2 || Math.abs(y - b) > 13);
      const [x, y] = places.find(clear) ?? (arc.below ? [] : places[0]);
      if (x === undefined) continue;
      taken.push([x, y, width, arc]);
      const key = `${arc.head} ${arc.word} ${arc.below} ${arc.colour}`;
      const label = old.get(key) ?? this.layers.labels.appendChild(labelElement(arc));
      old.delete(key);
      this.labels.set(key, set(label, { transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` }));
      if (label.textContent === text) continue;
      label.lastChild.textContent = text;
      set(label.firstChild, { x: -width / 2, width });
    }
    for (const label of old.values()) label.remove();
  }

  pointOn(arc, along) {
    const inset = Math.min(along, 1 - along) * Math.abs(arc.end - arc.start);
    const toClimb = inset < reachOf(arc) ? 1 - inset / reachOf(arc) : 0;
    const rise = arc.height * Math.sqrt(1 - toClimb ** 2);
    return [arc.start + along * (arc.end - arc.start), arc.below ? this.floor + rise : -rise];
  }
}

const isFaint = (arc) => arc.below && !arc.gold && !arc.fixed && (arc.share ?? 1) < FAINT_BELOW;

const arcElement = (faint, fixed) =>
  faint
    ? svg("path", { fill: "none" })
    : svg("g", {}, svg("path", { fill: "none" }), fixed && svg("path", { class: "core" }), svg("path", { stroke: "none" }));

const labelElement = ({ head, word, colour }) =>
  svg("g", { class: "label", "data-head": head, "data-word": word }, [
    svg("rect", { y: -LABEL_HEIGHT / 2, height: LABEL_HEIGHT, rx: 7 }),
    svg("text", { y: 4, style: `fill:${legible(colour)}` }),
  ]);

const reachOf = (arc) => Math.min(Math.abs(arc.end - arc.start) / 2, arc.slope * arc.height);

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 12px 'Source Sans', 'Source Sans 3', 'Noto Sans', Helvetica, Arial, sans-serif";
const textWidth = (text) => ruler.measureText(text).width;
