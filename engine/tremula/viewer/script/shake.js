// Scrubbing and playing through sigma or K. Every step is a real list that the engine made.

const AXES = { sigma: "Sigma", k: "K" };
const PLAY_MS = 5000;
const HEATMAP = 112;
const CURVE = { width: 168, height: 64, inset: 5 };

function shake(element, store) {
  const update = rebuilt(
    () => [store.state.shake, store.axis, store.data],
    () => (store.state.shake ? shakeControls(element, store) : void fill(element)),
  );
  return () => {
    element.hidden = !store.state.shake;
    if (element.hidden) store.playing = false;
    update();
  };
}

function shakeControls(element, store) {
  const { data, axis } = store;
  const name = AXES[store.state.shake];
  const axes = data.axes.map((shake) => {
    const choose = () => {
      store.choose({ shake, step: store.playing ? 0 : null });
      element.querySelector('.segments [aria-pressed="true"]').focus(); // All was built anew.
    };
    return button(AXES[shake], choose, { "aria-pressed": shake === store.state.shake });
  });
  const segments = html("div", { class: "segments", role: "group", "aria-label": "Move" }, axes);
  if (!axis) {
    const news = html("span", { role: "status" }, "Parsing each step…");
    fill(element, html("div", { class: "row" }, segments, news));
    return;
  }

  const last = axis.values.length - 1;
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": `Step of ${name}` });
  const move = (step, playing) => {
    store.playing = playing;
    store.choose({ step });
  };
  slider.oninput = () => move(slider.valueAsNumber, false);
  const play = button("", () => move(store.playing || store.step < last ? store.step : 0, !store.playing));
  const value = html("b", { class: "value" });
  const lists = data.lists.slice(0, 2);
  const keys = data.gold ? ["oracle_uas", "distinct_trees"] : ["distinct_trees", "pairwise_distance"];
  const figures = [
    ...lists.map((_, i) => heatmap(store, i)),
    ...keys.map((key) => curve(store, lists, key)),
  ];
  fill(element, [
    html("div", { class: "row" }, set(play, { class: "play" }), segments, slider, value),
    html("div", { class: "figures" }, figures.map((figure) => figure.element)),
  ]);

  return () => {
    const { step, playing } = store;
    slider.value = step;
    value.textContent = `${name} ${axis.values[step]}`;
    set(slider, { "aria-valuetext": value.textContent });
    play.textContent = playing ? "Pause" : "Play";
    for (const figure of figures) figure.update();
    clearTimeout(store.timer);
    const next = () => store.playing && move(step + 1, step + 1 < last);
    if (playing) store.timer = setTimeout(next, PLAY_MS / (last + 1));
  };
}

// The marginals, with a row for each head and a column for each word.
function heatmap(store, index) {
  const { forms, lists } = store.data;
  const about = `Marginals of the ${lists[index].name} list: a row a head, and a column a word`;
  const size = { width: forms.length, height: forms.length + 1 };
  const style = `width:${HEATMAP}px;height:${HEATMAP}px`;
  const canvas = html("canvas", { ...size, style, role: "img", "aria-label": about, title: about });
  const pen = canvas.getContext("2d");
  const update = rebuilt(
    () => [store.frame(index)],
    () => {
      const { arcs, k } = store.frame(index);
      pen.clearRect(0, 0, size.width, size.height);
      pen.fillStyle = lists[index].colour;
      for (let i = 0; i < arcs.length; i += 3) {
        pen.globalAlpha = (arcs[i + 2] / k) ** 0.6;
        pen.fillRect(arcs[i + 1] - 1, arcs[i], 1, 1);
      }
    },
  );
  const caption = html("figcaption", {}, named(lists[index]));
  return { element: html("figure", {}, caption, canvas), update };
}

// One score over all the steps, for each list, with a dot at the present step.
function curve(store, lists, key) {
  const [label, name, digits] = SCORES[key];
  const steps = store.axis.values.map((_, step) => step);
  const series = lists.map((_, i) => steps.map((step) => store.frame(i, step).scores[key]));
  const [low, high] = [Math.min, Math.max].map((extreme) => extreme(...series.flat()));
  const { width, height, inset } = CURVE;
  const x = (step) => inset + (step / Math.max(1, steps.length - 1)) * (width - 2 * inset);
  const y = (value) => inset + (high > low ? (high - value) / (high - low) : 0.5) * (height - 2 * inset);
  const lines = series.map((values, i) => {
    const points = values.map((value, step) => `${x(step)},${y(value)}`).join(" ");
    return svg("polyline", { points, stroke: lists[i].colour, "stroke-dasharray": i ? "4 3" : null });
  });
  const dots = lists.map(({ colour }) => svg("circle", { r: 4, fill: colour }));
  const numbers = lists.map(() => html("b"));
  const element = html("figure", { "data-score": key }, [
    html("figcaption", {}, term(store.data, name, label)),
    svg("svg", { class: "curve", width, height, "aria-hidden": true }, lines, dots),
    lists.map((list, i) => html("div", { class: "number" }, html("span", {}, named(list)), numbers[i])),
  ]);
  const update = () =>
    series.forEach((values, i) => {
      set(dots[i], { cx: x(store.step), cy: y(values[store.step]) });
      numbers[i].textContent = values[store.step].toFixed(digits);
    });
  return { element, update };
}
