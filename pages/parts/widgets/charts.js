// The camera button saves a plot as it would be printed, not as it is on the screen: at the width
// of a paper's column, in black on white whatever the theme. `marks.plot` marks those that it suits.
const COLUMN = 291; // 7.7 cm, as in ACL's style, at 96 pixels an inch
const PAGE = 605; // 16 cm
const MOST_GROUPS = 10; // With more along the x-axis, or more bars, a plot takes both columns.
const MOST_BARS = 20;
const TALLEST = 210; // without the legend
const LEGEND_ROW = 19;

function printed({ data, layout }) {
  const font = { family: "Helvetica, Arial, sans-serif", size: 10, color: "black" };
  const axis = (own) => ({ ...own, linecolor: "black", tickcolor: "black", gridcolor: "#e4e4e4" });
  const groups = layout.xaxis.type === "category" ? new Set(data.flatMap(({ x }) => x)).size : 0;
  const bars = groups * data.filter(({ type }) => type === "bar").length;
  const wide = groups > MOST_GROUPS || bars > MOST_BARS;
  const entries = layout.showlegend ? data.filter((trace) => trace.showlegend !== false).length : 0;
  return structuredClone({
    data: data.map((trace) => ({
      ...trace,
      textfont: font,
      // Shapes tell the lists apart in grey, and a dark edge keeps a pale one's shape.
      ...(trace.type === "scatter" && { marker: { ...trace.marker, line: { color: "#222", width: 1 } } }),
    })),
    layout: {
      ...layout,
      template: { layout: { xaxis: { showgrid: false, title: { font } }, yaxis: { title: { font } } } },
      font,
      margin: { l: 0, r: 8, t: 8, b: 0 },
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
      paper_bgcolor: "white",
      plot_bgcolor: "white",
      width: wide ? PAGE : COLUMN,
      height: wide ? layout.height : Math.min(layout.height, TALLEST) + LEGEND_ROW * entries,
    },
  });
}

function save(event) {
  const plot = event.target.closest?.('.modebar-btn[data-title^="Download"]')?.closest(".js-plotly-plot");
  if (!plot?.layout.meta?.column || !window.Plotly) return;
  event.stopPropagation();
  const figure = printed(plot);
  const { width, height, meta } = figure.layout;
  window.Plotly.downloadImage(figure, { format: "svg", filename: meta.name, width, height });
}

addEventListener("click", save, { capture: true });

export default function () {}
