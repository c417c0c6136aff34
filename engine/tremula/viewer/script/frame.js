// The box around a picture. The picture shrinks to fit, down to the first scale. One that is wider
// still would be hard to read, so it is drawn at the second scale and scrolls.
const [SMALLEST, SCROLLING] = [0.72, 0.88];

class Frame {
  scrolls = true;

  constructor(largest) {
    this.largest = largest;
    this.scroller = html("div", { class: "scroller" });
    this.fit = button("", () => this.resize(!this.whole), { class: "link", hidden: "" });
    this.element = html("div", { class: "drawing" }, this.scroller, this.fit);
    new ResizeObserver(() => requestAnimationFrame(() => this.resize())).observe(this.scroller);
  }

  resize(whole = this.whole) {
    const picture = this.scroller.firstElementChild;
    const width = picture?.viewBox.baseVal?.width;
    if (!width) return;
    this.whole = whole;
    // The step is left to CSS, so that a picture that was drawn out of sight appears at its size.
    const step = `clamp(0px, (${width * SMALLEST}px - 100%) * 10000, ${width * SCROLLING}px)`;
    picture.style.minWidth = whole || !this.scrolls ? "0" : step;
    picture.style.maxWidth = `${width * this.largest}px`;
    if (!this.scroller.clientWidth) return;
    this.fit.hidden = !this.scrolls || width * SMALLEST <= this.scroller.clientWidth;
    this.fit.textContent = whole ? "Zoom in" : "Show the whole sentence";
    const before = picture.scrollsAt;
    picture.scrollsAt = whole || this.fit.hidden ? 0 : width;
    if (before !== picture.scrollsAt) this.reveal();
  }

  // The chosen word may have been picked elsewhere, as in a table, and be out of sight.
  reveal(word = this.scroller.querySelector(".word.chosen")) {
    if (!word || this.fit.hidden) return;
    const [own, box] = [word, this.scroller].map((element) => element.getBoundingClientRect());
    if (own.left < box.left || own.right > box.right) {
      this.scroller.scrollLeft += (own.left + own.right - box.left - box.right) / 2;
    }
  }
}
