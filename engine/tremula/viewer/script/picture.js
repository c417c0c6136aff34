// The picture of a list: one tree above the words, and every other arc below them.

const LEAST_TOP = 72;

function picture(element, store) {
  const onAttach = (word, head) => store.fix(word, head);
  const drawing = new Drawing({ largest: 1.2, onWord: (word) => store.choose({ word }), onAttach });
  store.pickUp = () => drawing.attaching.pickUp(store.state.word);
  fill(element, drawing.element).onkeydown = ({ key, target }) => {
    if (["Delete", "Backspace"].includes(key) && target.dataset.word) store.free(Number(target.dataset.word));
  };
  const depends = ({ word, ...others } = store.state) => [store.data, store.axis, JSON.stringify(others)];
  return rebuilt(depends, () => {
    // Gliding is for playing. Under the visitor's own hand it would only lag.
    drawing.draw({ ...sceneOf(store), glides: store.playing });
    return () => drawing.choose(store.state.word);
  });
}

function sceneOf({ data, state, list, fixed, shown }) {
  const [tree, shares] = [shown.tree ?? partialTree(data, fixed), shown.shares];
  const { colours, certain, labelledFrom, mostRivals, slopes } = data.style;
  const columns = data.columns[Number(state.relations)];
  // The picture keeps its size whichever tree is shown, or the controls would jump about.
  const top = Math.max(LEAST_TOP, ...data.lists.flatMap(({ mom }) => mom.heights));
  const { heads: mom } = state.shake ? tree : list.mom;
  const colourOf = (head, word) => (mom[word - 1] === head ? colours.MOM : list.colour);
  const attached = treeArcs(data, columns, tree, top).filter((arc) => arc.head !== null);
  const above = attached.map((arc) => {
    const held = holds(fixed, arc.word, arc.head);
    const share = held ? 1 : (shares[arc.word - 1].get(arc.head) ?? 0);
    const wrong = Boolean(data.gold) && data.gold[arc.word - 1] !== arc.head;
    const parts = [state.relations && arc.relation, held ? "fixed" : share < certain && percent(share)];
    const colour = wrong ? colours.wrong : colourOf(arc.head, arc.word);
    return { ...arc, share, wrong, colour, fixed: held, label: parts.filter(Boolean).join(" ") };
  });
  const below = shares.flatMap((heads, i) =>
    [...heads]
      .filter(([head]) => head !== tree.heads[i])
      .map(([head, share]) => {
        const [height, ...insets] = rivalShape(data, head, i + 1);
        const gold = data.gold?.[i] === head;
        const label = gold || share >= labelledFrom ? percent(share) : "";
        const look = { share, gold, label, colour: gold ? colours.gold : colourOf(head, i + 1) };
        const course = { ...ends(columns, head, i + 1, ...insets), height, slope: slopes[1] };
        return { ...look, ...course, below: true };
      }),
  );
  if (below.length > mostRivals) below.sort((a, b) => b.gold - a.gold || b.share - a.share);
  return {
    ...columns,
    forms: data.forms,
    tags: tree.tags ?? data.tags,
    rtl: data.rtl,
    word: state.word,
    top,
    depth: Math.max(...data.rivals.slice(-2).map(([depth]) => depth)),
    arcs: [...below.slice(0, mostRivals), ...above],
  };
}

// See `geometry.rival_row`.
const rivalShape = (data, head, word) => data.rivals[head && 2 * Math.abs(head - word) + (head > word)];

// The fixed arcs alone. The other words have null for a head.
function partialTree(data, fixed) {
  const heads = data.forms.map((_, i) => arcOf(fixed, i + 1)?.[1] ?? null);
  const heights = heads.map((head, i) => (head ? rivalShape(data, head, i + 1)[0] : LEAST_TOP));
  return { heads, heights, insets: heads.map(() => 6) };
}

// A tree's arcs, pressed down if need be so that none rises above `top`.
function treeArcs(data, columns, tree, top) {
  const scale = Math.min(1, top / Math.max(...tree.heights));
  return tree.heads.map((head, i) => ({
    ...ends(columns, head, i + 1, tree.insets[i], 0),
    height: scale * tree.heights[i],
    slope: data.style.slopes[0],
    relation: head ? (tree.relations?.[i] ?? "") : "",
    below: false,
    gold: false,
  }));
}

function ends({ centres }, head, word, atHead, atWord) {
  const [start, end] = [centres[(head || word) - 1], centres[word - 1]];
  const way = Math.sign(end - start);
  return { head, word, start: start + way * atHead, end: end - way * atWord };
}
