// What the editor has to say beside the tree: faults, what came back from storage, and offers.

const OFFERS_SHOWN = 5;
const STORAGE_FAULTS = {
  unwritten: "This browser will not store your decisions, so a reload would lose them. Save the file often.",
  unread: "What this browser had stored for this file is damaged, or is from a newer Tremula. Your next decision replaces it.",
};

const keyed = (label, key) => [label, html("kbd", { "aria-hidden": true }, key)];
const warning = (text) => html("p", { class: "warning" }, quoting(text));

function notices(work) {
  const { ledger, refused, restored, namesake, unanswered } = work;
  const causes = Object.values(refused);
  const offline = `The server has not answered, so the file is not saved yet.${ledger.fault ? "" : " Your decisions are safe in this browser."}`;
  return [
    ledger.fault && warning(STORAGE_FAULTS[ledger.fault]),
    unanswered && warning(offline),
    causes.length > 0 && warning(`The stored decisions of ${counted(causes.length, "sentence")} do not fit, and are left out. ${causes[0]}.`),
    namesake && warning(`This browser holds ${counted(namesake.unsaved, "unsaved decision")} about a file of this name whose content differs, or was split or tagged differently. They are not used here.`),
    restored > 0 && html("p", { class: "faint" }, `This browser kept ${counted(restored, "decision")} about this file. `, button("Discard", () => work.discard(), { class: "link" })),
  ];
}

function remarks(work) {
  const { objections, complaint, touched, place } = work;
  const whose = touched === place?.[0] ? "This sentence" : "The sentence of your last decision";
  return [complaint && warning(complaint), objections.length > 0 && warning(`${whose} now breaks UD’s rules. ${objections.join(" ")}`)];
}

const openOffers = (work) => work.offers.filter(({ place }) => work.isOpen(place));

function offers(work) {
  const open = openOffers(work);
  if (!open.length) return [];
  const take = (some) => work.decide(some, { offered: true });
  const entry = (offer) => {
    const [number, word] = offer.place;
    const { sentence, tree } = work.view(number);
    const look = button(context(sentence, word), () => work.go(offer.place), { class: "look", title: "Show its tree" });
    return html("li", {}, look, button(["Make it ", difference(sentence, offer.cells, tree[word - 1])], () => take([offer])));
  };
  const shown = open.slice(0, OFFERS_SHOWN);
  const others = shown.length < open.length ? `these ${shown.length}` : shown.length > 1 ? `all ${shown.length}` : "it";
  const number = open.length < work.data.mostOffers ? counted(open.length, "other place") : `${open.length} or more other places`;
  return [
    html("div", { class: "row" }, [
      html("b", {}, `The same words are annotated the old way in ${number}`),
      html("span", { class: "gap" }),
      button(keyed(`Change ${others}`, "E"), () => take(shown), { "aria-keyshortcuts": "E" }),
      button("Dismiss", () => work.onChange(Object.assign(work, { last: null, offers: [] })), { class: "link" }),
    ]),
    html("ul", {}, shown.map(entry)),
  ];
}

// Before a file is open: the files that have decisions waiting in this browser.
function reminders(element) {
  const entry = (ledger) => {
    const forget = () => {
      if (confirm(`Forget the decisions about ${ledger.name}? This cannot be undone.`)) reminders(element, ledger.forget());
    };
    const text = [`This browser holds ${counted(ledger.unsaved, "unsaved decision")} about `, html("b", {}, bdi(ledger.name)), ". Open that file again to go on. "];
    return html("p", {}, text, button("Forget them", forget, { class: "link" }));
  };
  fill(element, Ledger.all().filter((ledger) => ledger.unsaved).map(entry));
}
