// A drawing shrinks to fit, down to the first scale. One that is wider still would be hard to read,
// so it is drawn at the second scale and scrolls.
const SMALLEST = 0.72;
const SCROLLING = 0.88;

export default function ({ parentElement, data, setTriggerValue }) {
  const scroller = parentElement.querySelector(".scroller");
  const fit = parentElement.querySelector(".fit");
  if (scroller.source !== data.svg) {
    const { scrollLeft, firstElementChild: old } = scroller;
    scroller.innerHTML = scroller.source = data.svg;
    const sentence = (svg) => svg?.getAttribute("aria-label");
    const same = sentence(old) === sentence(scroller.firstElementChild);
    scroller.restoreTo = same ? scrollLeft : 0;
    // Bring a new drawing into view, since its sentence may have been picked from a table far below.
    if (old && !same && data.clickable) scroller.scrollIntoView({ block: "nearest" });
  }
  const svg = scroller.firstElementChild;
  const width = svg.viewBox.baseVal.width;
  scroller.dir = svg.getAttribute("direction") ?? "ltr";
  scroller.classList.toggle("clickable", data.clickable);

  function resize() {
    const whole = scroller.classList.contains("whole");
    svg.style.maxWidth = `${width * data.largest}px`;
    fit.hidden = !data.scrolls || width * SMALLEST <= scroller.clientWidth;
    svg.style.minWidth = whole || fit.hidden ? "0" : `${width * SCROLLING}px`;
    fit.textContent = whole ? "Zoom in" : "Show the whole sentence";
  }
  resize();
  scroller.scrollLeft = scroller.restoreTo ?? scroller.scrollLeft;
  scroller.restoreTo = undefined;
  fit.onclick = () => {
    scroller.classList.toggle("whole");
    resize();
  };

  // Light up a word's arcs and the heads that they come from.
  function focus(word) {
    const own = `[data-word="${word}"]`;
    const heads = [...svg.querySelectorAll(`.arc${own}`)].map((arc) => arc.dataset.head);
    svg.classList.toggle("focused", Boolean(word));
    for (const part of svg.querySelectorAll("[data-word]")) {
      const isHead = part.matches(".word") && heads.includes(part.dataset.word);
      part.classList.toggle("lit", part.matches(own) || isHead);
    }
  }
  const wordAt = (event) => event.target.closest(".word, .arc")?.dataset.word;
  const choose = (event) => {
    if (data.clickable && wordAt(event)) setTriggerValue("word", Number(wordAt(event)));
  };
  svg.onpointerover = (event) => focus(wordAt(event));
  svg.onpointerleave = () => focus(undefined);
  svg.onclick = choose;
  svg.onkeydown = (event) => event.key === "Enter" && choose(event);
  for (const word of svg.querySelectorAll(".word")) {
    word.classList.toggle("chosen", Number(word.dataset.word) === data.word);
    if (data.clickable) word.tabIndex = 0;
  }
  // A word that was chosen elsewhere, as in a table, may be out of sight.
  const chosen = svg.querySelector(".word.chosen")?.getBoundingClientRect();
  if (chosen && !data.clickable) {
    const box = scroller.getBoundingClientRect();
    scroller.scrollLeft += (chosen.left + chosen.right - box.left - box.right) / 2;
  }

  scroller.observer?.disconnect();
  scroller.observer = new ResizeObserver(resize);
  scroller.observer.observe(scroller);
  return () => scroller.observer.disconnect();
}
