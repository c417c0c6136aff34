// The editor's place in the page. This is loaded once for each tab, and outlasts a change of page.
//
// The server sends the queue to `editor`. The `line` is apart from it, so that a decision reruns
// next to nothing: it carries each request to the server, and the answer back.

const sheet = new CSSStyleSheet();
const editor = new Editor();
let work, line, request, shown;

function send(latest) {
  request = latest;
  line?.setStateValue("request", request);
  if (!request.arc || !work.data.linked || !editor.element.isConnected) return;
  const url = new URL(location);
  url.searchParams.set("arc", request.arc);
  history.replaceState(history.state, "", url);
}

addEventListener("keydown", (event) => editor.element.isConnected && editor.key(event), true);
addEventListener("storage", ({ key }) => {
  if (key !== LEDGER_PREFIX + work?.ledger.key) return;
  work.ledger.read();
  work.tell();
});
addEventListener("beforeunload", (event) => {
  if ([...works.values()].some(({ ledger }) => ledger.fault === "unwritten" && ledger.unsaved)) event.preventDefault();
});

const works = new Map(); // Where storage fails, these are all that is left of another file's decisions.

const REVIEW_ROLES = {
  editor(component) {
    const root = homeOf(component);
    const arrived = editor.element.parentNode !== root;
    if (arrived) root.append(editor.element);
    const { activeElement: held } = document;
    let invites = arrived;
    if (component.data.queue !== shown) {
      const data = JSON.parse((shown = component.data.queue));
      const isNew = data.key !== work?.ledger.key;
      invites ||= isNew || ((data.reparsed || work.data.reparsed) && data.basis !== work.data.basis);
      if (isNew) {
        const kept = works.get(data.key)?.ledger;
        if (work && !work.ledger.fault) works.delete(work.ledger.key);
        const own = new Work(data, { send: (latest) => own === work && send(latest), onChange: () => own === work && editor.show(own) });
        if (kept?.fault) own.ledger = kept;
        works.set(data.key, (work = own));
      }
      work.load(data);
    } else if (arrived) work.tell();
    else return;
    // Or the keys would go on working whatever brought these trees: a link, an upload box, a list of languages, or Retrain.
    const isIdleList = held.matches("[role=combobox][aria-expanded=false]");
    if (work.place && (isIdleList || (invites && !held.closest(TAKES_ALL_KEYS) && !editor.isBusy))) editor.focus();
  },

  line(component) {
    const arrived = !line;
    line = component;
    if (component.data.answer) work?.hear(JSON.parse(component.data.answer));
    // A request made while the connection was down has to be made again.
    const heard = component.data.heard === request?.token;
    if (request && !heard && (arrived || component.data.heard === null)) component.setStateValue("request", request);
    return () => line === component && (line = null);
  },

  reminders: (component) => reminders(set(homeOf(component), { class: "viewer reminders" })),
};

function homeOf({ parentElement }) {
  parentElement.adoptedStyleSheets = [sheet];
  return parentElement.querySelector(".viewer");
}

export default function ({ data }) {
  if (!sheet.cssRules.length) sheet.replaceSync(data);
  (window.reviewRoles ??= Promise.withResolvers()).resolve(REVIEW_ROLES);
}
