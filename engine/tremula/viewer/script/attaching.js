// Giving a word another head in a drawing. There are three ways: click a rival arc; drag the word, or
// one of its arcs, to the head; or pick the word up, and then choose the head by click, tap or key.
// Where the sentence scrolls, a finger must rest before it drags, or it could not scroll.

const NEAR = 8; // How far from an arc still counts as on it.
const DRAG_FROM = 6;
const HOLD_MS = 300;
const SCROLL_EDGE = 40;
const ROOT_TARGET = { width: 64, height: 22 };

class Attaching {
  layer = svg("g", { class: "attaching", "aria-hidden": true });
  hint = html("div", { class: "hint", "aria-live": "polite" });

  constructor(drawing, onAttach) {
    Object.assign(this, { drawing, onAttach });
    drawing.svg.append(this.layer);
    drawing.svg.classList.add("editable");
    drawing.element.append(this.hint);
    set(drawing.words, { "aria-description": "Press Enter to choose a word’s head." });
    const whileDragging = (event) => void (this.drag && !this.picked && event.cancelable && event.preventDefault());
    drawing.svg.addEventListener("touchmove", whileDragging, { passive: false });
    drawing.svg.addEventListener("keydown", (event) => this.key(event), { capture: true });
    drawing.element.addEventListener("focusout", () => this.picked && this.stop());
    set(drawing.svg, {
      oncontextmenu: whileDragging,
      onpointerover: null,
      onpointermove: (event) => this.point(event),
      onpointerleave: () => this.drag || this.hover(null),
      onpointerdown: (event) => void (event.isPrimary && !event.button && !this.picked && this.press(event)),
      onmousedown: (event) => void (this.picked && event.preventDefault()), // The word keeps the focus.
      onclick: (event) => this.click(event),
    });
  }

  point(event) {
    if (event.pointerType === "touch") return;
    if (this.picked) this.propose(this.headAt(event) ?? this.drag.head);
    else if (!this.drag) this.hover(event);
  }

  hover(event) {
    const { word = 0, arc } = event ? this.under(event) : {};
    this.drawing.light(word);
    set(this.drawing.svg, { "data-over": arc && (arc.below ? "rival" : "arc") });
    fill(this.layer, arc?.below && this.halo(arc));
  }

  halo(arc) {
    return svg("path", { class: "halo", d: this.drawing.paths(arc, 1)[0], stroke: arc.colour });
  }

  click(event) {
    const { word, arc } = this.under(event);
    if (this.dragged) this.dragged = false; // Letting go of a drag also clicks.
    else if (this.picked) this.drop(this.headAt(event) ?? (word === this.drag.word && arc ? arc.head : null));
    // The second click of a double click would land on whatever arc has taken the first one's place.
    else if (arc?.below) event.detail > 1 || this.onAttach(word, arc.head);
    else if (word) this.drawing.onWord?.(word);
  }

  // The word stays up until a head is chosen, or the focus leaves it.
  pickUp(word) {
    this.stop();
    this.drawing.words.children[word - 1].focus();
    [this.picked, this.dragged] = [true, false];
    this.begin(word);
    this.propose(this.drawing.byWord[word - 1][0]?.head ?? 0);
  }

  propose(head) {
    if (head === this.drag.head) return;
    const { forms } = this.drawing.scene;
    const name = (word) => html("b", {}, word ? bdi(forms[word - 1]) : "the root");
    const how = "? Click a word, or use the arrow keys and Enter. Esc cancels.";
    const keys = html("span", { class: "keys" }, ": ", name(head), how);
    fill(this.hint, html("p", {}, "Choose the head of ", name(this.drag.word), keys));
    this.stretch(head);
  }

  key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const confirms = event.key === "Enter" || event.key === " ";
    if (this.picked && (confirms || event.key === "Escape")) {
      if (!event.repeat) this.drop(confirms ? this.drag.head : null);
    } else if (this.picked) {
      const head = this.headAfter(event.key);
      if (head === undefined) return;
      this.propose(head);
      this.drawing.reveal(this.drawing.words.children[(head || this.drag.word) - 1]);
    } else if (confirms && event.target.matches(".word")) {
      if (!event.repeat) this.pickUp(Number(event.target.dataset.word));
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Left and right go through the words, up to the root, and down through the word's own arcs.
  headAfter(key) {
    const { word, head } = this.drag;
    const { forms, rtl } = this.drawing.scene;
    const others = forms.map((_, i) => i + 1).filter((other) => other !== word);
    const later = others.find((other) => other > (head || word));
    const earlier = others.findLast((other) => other < (head || word));
    const own = this.drawing.byWord[word - 1].map((arc) => arc.head);
    const moves = {
      ArrowLeft: rtl ? later : earlier,
      ArrowRight: rtl ? earlier : later,
      ArrowUp: 0,
      ArrowDown: own[(own.indexOf(head) + 1) % own.length],
      Home: others[0],
      End: others.at(-1),
    };
    return key in moves ? (moves[key] ?? head) : undefined;
  }

  drop(head) {
    const word = this.drag?.word;
    this.stop();
    if (head !== null) this.onAttach(word, head);
  }

  press(down) {
    this.stop();
    this.dragged = false;
    const { word } = this.under(down);
    if (!word) return;
    const { scroller } = this.drawing;
    const byFinger = down.pointerType === "touch";
    const move = (event) => {
      this.pointer = event;
      const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY].map(Math.abs);
      if (this.drag || Math.hypot(across, along) < DRAG_FROM) return;
      if (byFinger && (along > across || scroller.scrollWidth > scroller.clientWidth)) this.stop();
      else this.begin(word);
    };
    const drop = (event) => this.drop(this.drag ? this.headAt(event) : null);
    const escape = (event) => {
      if (event.key !== "Escape" || !this.drag) return;
      event.stopPropagation();
      this.stop();
    };
    [this.pointer, this.pressed] = [down, new AbortController()];
    const listeners = { pointermove: move, pointerup: drop, pointercancel: () => this.stop(), keydown: escape };
    for (const [type, listener] of Object.entries(listeners)) {
      addEventListener(type, listener, { capture: true, signal: this.pressed.signal });
    }
    if (byFinger) this.timer = setTimeout(() => this.drag || this.begin(word), HOLD_MS);
  }

  begin(word) {
    const { centres, top } = this.drawing.scene;
    const { width, height } = ROOT_TARGET;
    const root = svg("g", { class: "root", transform: `translate(${centres[word - 1]} ${1 - top - PADDING})` }, [
      svg("rect", { x: -width / 2, width, height, rx: height / 2 }),
      svg("text", { y: 15 }, "root"),
    ]);
    this.drag = { word, root, band: set(arcElement(false), { class: "band" }) };
    fill(this.layer, this.drag.band, root);
    set(this.drawing.svg, { "data-over": this.picked ? "picked" : "dragging" });
    this.drawing.light(word);
    if (this.picked) return;
    this.dragged = true;
    this.follow();
  }

  // On every frame, as the sentence may be scrolling under a pointer that is still.
  follow() {
    const { drawing, pointer } = this;
    const { left, right } = drawing.scroller.getBoundingClientRect();
    const beyond = Math.max(0, pointer.clientX - right + SCROLL_EDGE) + Math.min(0, pointer.clientX - left - SCROLL_EDGE);
    drawing.scroller.scrollLeft += beyond / 3;
    this.stretch(this.headAt(pointer), this.place(pointer));
    this.frame = requestAnimationFrame(() => this.follow());
  }

  // Draw the arc that the word would get. With no head, it hangs loose from the point.
  stretch(head, { x = 0, y = 0 } = {}) {
    const { drawing, drag } = this;
    const { centres, top } = drawing.scene;
    const end = centres[drag.word - 1];
    const start = head ? centres[head - 1] : x;
    const height = head === 0 ? top - 10 : Math.min(top, 20 + Math.abs(end - start) / 5);
    const [course, arrow] = drawing.paths({ head: head ?? 1, start, end, height, slope: 2 }, 2.5);
    const loose = `M${x} ${y}Q${end} ${Math.min(y, -height)} ${end} -6`;
    set(drag.band.firstChild, { d: head === null ? loose : course, "stroke-dasharray": head === null ? "5 4" : null });
    set(drag.band.lastChild, { d: arrow });
    drag.head = head;
    this.aim(head === 0 ? drag.root : drawing.words.children[head - 1]);
  }

  aim(target) {
    if (target === this.target) return;
    this.target?.classList.remove("target");
    (this.target = target)?.classList.add("target");
  }

  stop() {
    this.pressed?.abort();
    clearTimeout(this.timer);
    cancelAnimationFrame(this.frame);
    if (!this.drag) return;
    [this.drag, this.picked] = [null, false];
    fill(this.hint);
    this.aim(null);
    this.hover(null);
  }

  // What was pointed at may have gone.
  redrawn(isNew) {
    if (isNew) this.stop();
    if (!this.drag) fill(this.layer);
  }

  place({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.drawing.svg.getScreenCTM().inverse());
  }

  // The head that the dragged word would get here: 0 for the root, and null for none.
  headAt(event) {
    const { scene, floor } = this.drawing;
    const [{ x, y }, { word }] = [this.place(event), this.drag];
    const within = (i, width) => Math.abs(x - scene.centres[i]) <= width / 2 + 0.1;
    if (y < ROOT_TARGET.height - scene.top - PADDING + 4 && within(word - 1, ROOT_TARGET.width + 16)) return 0;
    const head = scene.widths.findIndex((width, i) => within(i, width)) + 1;
    return head && head !== word && y > -2 * NEAR && y < floor + 2 * NEAR ? head : null;
  }

  // The word at a pointer, or the arc and its word. Lines are thin, so the nearest counts, and
  // among several the weightier, or one that is lit.
  under(event) {
    const cell = event.target.closest(".word");
    if (cell) return { word: Number(cell.dataset.word) };
    const { scene, floor, lit, placed } = this.drawing;
    const { x, y } = this.place(event);
    const onLabel = ([a, b, width]) => Math.abs(x - a) <= width / 2 && Math.abs(y - b) <= LABEL_HEIGHT / 2;
    let [arc, least] = [placed.find(onLabel)?.[3], Infinity];
    for (const one of arc ? [] : scene.arcs) {
      const distance = distanceTo(one, x, one.below ? y - floor : -y);
      const cost = distance - 4 * (one.share ?? 1) ** 0.5 - 2 * (one.word === lit);
      if (distance < NEAR && cost < least) [arc, least] = [one, cost];
    }
    return { word: arc?.word, arc };
  }
}

// From a point to an arc, which is a level line between two quarter ellipses.
function distanceTo(arc, x, rise) {
  if (rise < 0) return Infinity;
  const [reach, inset] = [reachOf(arc), Math.min(x - Math.min(arc.start, arc.end), Math.max(arc.start, arc.end) - x)];
  if (!arc.head) return Math.hypot(inset, Math.max(0, rise - arc.height));
  if (inset >= reach) return Math.abs(rise - arc.height);
  const radii = Math.hypot(1 - inset / reach, rise / arc.height);
  return Math.hypot(reach - inset, rise) * Math.abs(1 - 1 / radii);
}
