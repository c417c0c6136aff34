// Streamlit adds an entry to the browser's history for each write to the URL, and opening a page
// takes up to three writes. For Back to undo one step, only the first write after a click or a key
// press adds an entry, and the others replace it.
let acted = false;
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (acted = true), true);
history.pushState = (state, title, address) => {
  const url = new URL(address, location.href);
  window.withViewer?.(url);
  if (url.href === location.href) return;
  History.prototype[acted ? "pushState" : "replaceState"].call(history, state, title, url);
  acted = false;
};

// To the server, Back looks just like a browser that has yet to receive the latest URL. So the
// browser reports Back itself, with the parameters that it went back to.
export default function ({ setTriggerValue }) {
  window.onpopstate = () => {
    acted = false;
    setTriggerValue("back", location.search);
  };
}
