// One entry in the browser's history for each thing that the visitor does. Streamlit makes one for
// each write to the URL, and opening a page takes up to three.
let acted = false;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (acted = true), true);
history.pushState = (...entry) => {
  History.prototype[acted ? "pushState" : "replaceState"].apply(history, entry);
  acted = false;
};

// The server cannot tell Back from a URL that lags behind what it last wrote, so it is told.
export default function ({ setTriggerValue }) {
  window.onpopstate = () => {
    acted = false;
    setTriggerValue("back", location.search);
  };
}
