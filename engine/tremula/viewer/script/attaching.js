// Giving a word another head in a drawing: by a click on a rival arc, or by dragging the word or one
// of its arcs to the head. A finger rests first where the sentence scrolls, or it could not scroll.

const NEAR = 8; // How far from an arc still counts as on it.
const DRAG_FROM = 6;
const HOLD_MS = 300;
const SCROLL_EDGE = 40;
const ROOT_TARGET = { width: 64, height: 22 };

class Attaching {
  layer = svg("g", { class: "attaching", "aria-hidden": true });

  constructor(drawing, onAttach) {
    Object.assign(this, { drawing, onAttach });
    drawing.svg.append(this.layer);
    drawing.svg.classList.add("editable");
    const whileDragging = (event) => this.drag && event.cancelable && event.preventDefault();
    drawing.svg.addEventListener("touchmove", whileDragging, { passive: false });
    set(drawing.svg, {
      oncontextmenu: whileDragging,
      onpointerover: null,
      onpointermove: (event) => this.drag || event.pointerType === "touch" || this.hover(event),
      onpointerleave: () => this.drag || this.hover(null),
      onpointerdown: (event) => event.isPrimary && !event.button && this.press(event),
      onclick: (event) => this.dragged || this.click(event),
    });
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
    if (arc?.below) this.onAttach(word, arc.head);
    else if (word) this.drawing.onWord?.(word);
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
    const drop = (event) => {
      const head = this.drag ? this.headAt(event) : null;
      this.stop();
      if (head !== null) this.onAttach(word, head);
    };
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
    this.dragged = true;
    fill(this.layer, this.drag.band, root);
    set(this.drawing.svg, { "data-over": "dragging" });
    this.drawing.light(word);
    this.follow();
  }

  // On every frame, as the sentence may be scrolling under a pointer that is still.
  follow() {
    const { drawing, pointer, drag } = this;
    const { left, right } = drawing.scroller.getBoundingClientRect();
    const beyond = Math.max(0, pointer.clientX - right + SCROLL_EDGE) + Math.min(0, pointer.clientX - left - SCROLL_EDGE);
    drawing.scroller.scrollLeft += beyond / 3;

    const { centres, top } = drawing.scene;
    const [head, end, { x, y }] = [this.headAt(pointer), centres[drag.word - 1], this.place(pointer)];
    const start = head ? centres[head - 1] : x;
    const height = head === 0 ? top - 10 : Math.min(top, 20 + Math.abs(end - start) / 5);
    const [course, arrow] = drawing.paths({ head: head ?? 1, start, end, height, slope: 2 }, 2.5);
    const loose = `M${x} ${y}Q${end} ${Math.min(y, -height)} ${end} -6`;
    set(drag.band.firstChild, { d: head === null ? loose : course, "stroke-dasharray": head === null ? "5 4" : null });
    set(drag.band.lastChild, { d: arrow });
    this.aim(head === 0 ? drag.root : drawing.words.children[head - 1]);
    this.frame = requestAnimationFrame(() => this.follow());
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
    this.drag = null;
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
