// Putting parts of the viewer into a page. All the parts on one store follow each other.

const PARTS = { picture, legend, unshaken, oneChoice, fixedArcs, toolbar, shake, heads, readings, samples, scores };
const MAIN = ["picture", "legend", "oneChoice", "fixedArcs", "toolbar", "shake"];

// Returns what takes the parts away again.
function mount(parent, store, names) {
  const elements = names.map((name) => html("div", { class: `part ${name}` }));
  const updates = names.map((name, i) => PARTS[name](elements[i], store));
  const listener = () => updates.forEach((update) => update());
  parent.append(...elements);
  store.listeners.add(listener);
  if (store.data) listener();
  return () => {
    store.listeners.delete(listener);
    for (const element of elements) element.remove();
  };
}
