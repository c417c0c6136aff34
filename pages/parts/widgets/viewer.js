// The viewer's home in the app. This follows the engine's script, and is loaded once for each tab.
//
// The server sends a sentence in two messages: `first` has all that the picture needs, and `rest`
// follows with the other lists and with whatever was asked for. The visitor's choices live here,
// but for the fixed arcs, which the server must parse around.

const WAIT_FOR_REST_MS = 120; // If it comes soon, a new sentence is drawn once and not twice.

const store = new Store({
  onChange(changes) {
    // Until `rest` comes, the first list stands in for the one that the visitor had chosen.
    const forAnyList = ([name, value]) => value === null || ["word", "relations"].includes(name);
    const standsIn = store.data.lists.length === 1 && Object.entries(changes).every(forAnyList);
    wanted = { ...store.parameters(), ...(standsIn && { list: wanted.list }) };
    fromLink = false;
    follow();
  },
  onFix(arcs) {
    fixing = crypto.getRandomValues(new Uint32Array(2)).join();
    server?.setTriggerValue("fix", { token: fixing, arcs: linkOf(arcs), text: store.data.text });
  },
  onSave(format) {
    awaited = newToken();
    server.setStateValue("save", { token: awaited, format, ...store.visible() });
  },
});
const style = new CSSStyleSheet();
let server, first, rest, order, timer, awaited, fixing, stepsAsked, labelsAsked, path;
let [wanted, fromLink] = [{}, false];

// It names the list, and is new each time, since a state that is set to what it holds asks for nothing.
const newToken = () => `${first.id} ${Date.now()}`;

function load() {
  const whole = rest?.basis === first.basis;
  const lists = [first.list, ...(whole ? rest.lists : [])];
  const data = { ...first.sentence, ...(whole && rest.extras), lists };
  store.steps = rest?.stepsOf === first.id ? rest.steps : {};
  if (linkOf(data.fixed) !== linkOf(store.data?.fixed ?? [])) store.refusal = "";
  if (fixing && first.answer?.token === fixing) [fixing, store.asked, store.refusal] = [null, null, first.answer.refusal];
  store.load(data, wanted, whole && fromLink);
  if (awaited && !awaited.startsWith(first.id)) {
    server?.setStateValue("save", (awaited = null));
    store.refuse("The file was not saved, since the list changed before it was made.");
  }
  follow();
}

function follow() {
  if (!server) return;
  history.replaceState(history.state, "", `?${merged(location.search, store.parameters())}`);
  if (store.state.shake && !stepsAsked) server.setStateValue("steps", (stepsAsked = newToken()));
  if (store.state.relations && !labelsAsked) server.setStateValue("labels", (labelsAsked = true));
}

// For url.js, when the server writes a URL. It knows only the choices that it last made itself.
window.withViewer = (url) => {
  if (!server || url.pathname !== path || !url.searchParams.has("word")) return;
  url.search = merged(url.search, store.parameters());
};

// The chosen word's tag among all the others, each with its share of the sampled tags.
PARTS.tagRow = (element) =>
  rebuilt(
    () => [store.data, store.state.word],
    () => {
      const { tagging, tags, forms } = store.data;
      const { word } = store.state;
      element.hidden = !tagging;
      if (!tagging) return;
      const option = (tag) => {
        const share = tagging.shares[word - 1][tag] ?? 0;
        const label = share > 0 && share < 1 ? `${tag} ${percent(share)}` : tag;
        const correct = () => server.setTriggerValue("tag", [word, tag]);
        return button(label, correct, { "aria-pressed": tag === tags[word - 1] });
      };
      const focused = [...element.children].indexOf(element.getRootNode().activeElement);
      const title = ["Tag of ", html("b", {}, bdi(forms[word - 1]))];
      const reset = () => server.setTriggerValue("tag", "reset");
      fill(element, [
        html("abbr", { title: tagging.about }, title),
        tagging.tags.map(option),
        tagging.corrected && button("Reset tags", reset, { class: "link" }),
      ]);
      element.children[focused]?.focus();
    },
  );

// What a component does each time that it is sent. Only the last result is called, on its removal.
const ROLES = {
  first(component) {
    const { data } = component;
    const [before, arrived] = [first, !server];
    [server, first, path] = [component, data, location.pathname];
    if (arrived) stepsAsked = labelsAsked = null;
    if (arrived || data.order.stamp !== order) store.asked = null; // As after Back, or on a new sentence.
    if (data.id !== before?.id) {
      [fromLink, stepsAsked, wanted] = [false, null, { ...wanted, sample: "", reading: "" }];
      if (data.basis === before?.basis) store.state.step = null;
    }
    if (data.order.stamp !== order) {
      [order, fromLink] = [data.order.stamp, data.order.fromLink];
      Object.assign(wanted, data.order.parameters);
    }
    const root = rootOf(component);
    root.unmount ??= mount(root, store, [...MAIN, "tagRow"]);
    clearTimeout(timer);
    if (arrived || rest?.basis === data.basis) load();
    else timer = setTimeout(load, WAIT_FOR_REST_MS);
    if (data.report) setTimeout(() => component.setStateValue("drawn", Date.now()), 50);
    // A new sentence may have been picked from a table far below.
    if (!arrived && data.sentence.text !== before.sentence.text) {
      root.querySelector(".scroller").scrollIntoView({ block: "nearest" });
    }
    return () => {
      if (server === component) server = null;
      root.unmount();
    };
  },

  rest({ data: { file, ...data } }) {
    const sameLists = data.basis === rest?.basis && data.labels === rest.labels;
    const changed = !sameLists || data.stepsOf !== rest.stepsOf;
    if (changed) rest = { ...data, lists: sameLists ? rest.lists : data.lists };
    if (changed && rest.basis === first?.basis) {
      clearTimeout(timer);
      load();
    }
    if (file && file.token === awaited) {
      awaited = null;
      server?.setStateValue("save", null);
      const href = URL.createObjectURL(new Blob([file.text]));
      html("a", { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
  },

  panel(component) {
    const root = rootOf(component);
    return (root.unmount ??= mount(root, store, component.data.parts));
  },

  diagram(component) {
    const { scene, largest } = component.data;
    const root = rootOf(component);
    root.drawing ??= new Drawing({ largest });
    if (!root.firstChild) root.append(root.drawing.element);
    root.drawing.draw(scene);
  },

  // SVG from the engine's other figures, whose words it has escaped.
  figure(component) {
    const { source, word, largest, scrolls } = component.data;
    const root = set(rootOf(component), { class: "viewer figure" });
    root.frame ??= new Frame(largest);
    const { frame } = root;
    if (!root.firstChild) root.append(frame.element);
    if (frame.source !== source) frame.scroller.innerHTML = frame.source = source;
    frame.scroller.dir = frame.scroller.firstElementChild.getAttribute("direction") ?? "ltr";
    frame.scrolls = scrolls;
    for (const one of frame.scroller.querySelectorAll(".word")) {
      one.classList.toggle("chosen", Number(one.dataset.word) === word);
    }
    frame.resize();
    frame.reveal();
  },
};

function rootOf({ parentElement }) {
  parentElement.adoptedStyleSheets = [style];
  return parentElement.querySelector(".viewer");
}

export default function ({ data: [css] }) {
  if (!style.cssRules.length) style.replaceSync(css);
  (window.viewerRoles ??= Promise.withResolvers()).resolve(ROLES);
}
