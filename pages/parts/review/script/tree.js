// A sentence's tree under the decisions so far, and its picture. A word's cells are
// [head, relation, tag], and words are numbered from 1.

const [HEAD, RELATION, TAG] = [0, 1, 2];
const sameCells = (a, b) => a.every((cell, i) => cell === b[i]);
const numbered = (items) => items.map((_, i) => i + 1);

const checkedWords = (sentence, decided) =>
  new Set([...sentence.checked, ...Object.keys(decided).map(Number)].filter((word) => decided[word] !== null));

// The twin of `heads.cycle_in`, but `heads[0]` is the head of word 1.
function cycleIn(heads) {
  const reachedFrom = [-1];
  for (const start of numbered(heads)) {
    let word = start;
    for (; !reachedFrom[word]; word = heads[word - 1]) reachedFrom[word] = start;
    if (reachedFrom[word] !== start) continue;
    const cycle = [word];
    while (heads[cycle.at(-1) - 1] !== word) cycle.push(heads[cycle.at(-1) - 1]);
    return cycle.sort((a, b) => a - b);
  }
  return null;
}

// Checked words that no tree can hold together, if there are any.
function conflict(sentence, decided) {
  const checked = checkedWords(sentence, decided);
  const cells = sentence.tree.map((old, i) => decided[i + 1] ?? old);
  const words = cycleIn(cells.map(([head], i) => (checked.has(i + 1) ? head : 0)));
  const roots = [...checked].filter((word) => !cells[word - 1][HEAD]);
  return words ? { words, outcome: "a cycle" } : roots.length > 1 ? { words: roots, outcome: "two roots" } : null;
}

// A doubt's alternative, unless it has been taken or other decisions have ruled it out.
function alternativeOf({ sentence, tree, decided, checked }, word, doubt) {
  if (!doubt || checked.has(word) || sameCells(doubt.cells, tree[word - 1])) return null;
  return conflict(sentence, { ...decided, [word]: doubt.cells }) ? null : doubt.cells;
}

// The twin of `decisions.settled`.
function settled(tree, decided, checked) {
  const now = tree.map((old, i) => decided[i + 1] ?? old);
  const leadsTo = (word, goal) => {
    for (let steps = now.length; steps && word && word !== goal; steps--) word = now[word - 1][HEAD];
    return word === goal;
  };
  for (let cycle; (cycle = cycleIn(now.map(([head]) => head))); ) {
    const changed = cycle.find((word) => now[word - 1][HEAD] !== tree[word - 1][HEAD]);
    let [free, place] = [now[changed - 1][HEAD], tree[changed - 1]];
    while (checked.has(free)) free = now[free - 1][HEAD];
    while (leadsTo(place[HEAD], free)) place = tree[place[HEAD] - 1];
    now[free - 1] = place.with(TAG, now[free - 1][TAG]);
  }
  const roots = numbered(now).filter((word) => !now[word - 1][HEAD]);
  const root = roots.find((word) => checked.has(word)) ?? roots[0];
  for (const word of roots) if (word !== root) now[word - 1] = [root, "dep", now[word - 1][TAG]];
  return now;
}

// The twin of `geometry.heights`.
function heightsOf(heads) {
  const [skyline, storeys] = [heads.map(() => 0), []];
  const span = (word) => [word, heads[word - 1] || word].sort((a, b) => a - b);
  const length = (word) => span(word)[1] - span(word)[0];
  for (const word of numbered(heads).sort((a, b) => length(a) - length(b))) {
    storeys[word - 1] = Math.max(0, ...skyline.slice(...span(word))) + 1;
    skyline.fill(storeys[word - 1], ...span(word));
  }
  storeys[heads.indexOf(0)] = Math.max(...skyline) + 1;
  const step = Math.max(15, Math.min(21, 260 / Math.max(...storeys)));
  return storeys.map((storey) => 30 + step * (storey - 1));
}

// The twin of `geometry.insets`.
function insetsOf(heads) {
  return heads.map((head, i) => {
    const fan = numbered(heads).filter((word) => heads[word - 1] === head && word > head === i + 1 > head);
    const longer = fan.filter((word) => Math.abs(word - head) > Math.abs(i + 1 - head)).length;
    return head && 7 + longer * Math.min(4.5, 14 / Math.max(fan.length - 1, 1));
  });
}

// For a `Drawing`: the tree above the words, and the chosen word's other heads below them.
function correctedScene({ sentence, tree, checked }, word, doubted, { colours, slopes, rivalShapes }) {
  const heads = tree.map(([head]) => head);
  const labels = tree.map(([, relation]) => (relation === "_" ? "" : relation));
  const widths = [...sentence.widths];
  heads.forEach((head, i) => {
    if (!head || Math.abs(head - i - 1) > 1) return; // An arc between neighbours needs room for its label.
    const lack = Math.max(0, textWidth(`${labels[i]} ?`) + 26 - (widths[i] + widths[head - 1]) / 2);
    widths[i] += lack;
    widths[head - 1] += lack;
  });
  let edge = 14;
  const fromLeft = widths.map((own) => (edge += own) - own / 2);
  const width = edge + 14;
  const columns = { width, widths, centres: fromLeft.map((x) => (sentence.rtl ? width - x : x)) };

  const [heights, insets] = [heightsOf(heads), insetsOf(heads)];
  const above = heads.map((head, i) => {
    const [fixed, asked] = [checked.has(i + 1), doubted.includes(i + 1) && !checked.has(i + 1)];
    const colour = fixed ? colours.checked : i + 1 === word ? colours.questioned : colours.other;
    const label = asked ? `${head ? labels[i] : ""} ?`.trim() : labels[i];
    const course = { ...ends(columns, head, i + 1, insets[i], 0), height: heights[i], slope: slopes[0] };
    return { ...course, colour, label, fixed, below: false, gold: false };
  });
  const shapeOf = (head, of) => rivalShapes[head && Math.min(2 * Math.abs(head - of) + (head > of), rivalShapes.length - 1)];
  const below = rivalsOf(sentence, tree, word).map(([head, share]) => {
    const [height, ...atEnds] = shapeOf(head, word);
    const course = { ...ends(columns, head, word, ...atEnds), height, slope: slopes[1] };
    return { ...course, share, label: percent(share), colour: colours.rival, below: true, gold: false };
  });
  const depths = numbered(heads).flatMap((of) => rivalsOf(sentence, tree, of).map(([head]) => shapeOf(head, of)[0]));
  return {
    ...columns,
    forms: sentence.forms,
    tags: tree.map(([, , tag]) => (tag === "_" ? "" : tag)),
    rtl: sentence.rtl,
    word,
    top: Math.max(...heights),
    depth: Math.max(0, ...depths), // Whichever word is chosen, so that nothing below the picture jumps.
    arcs: [...below, ...above],
  };
}

const rivalsOf = (sentence, tree, word) =>
  sentence.heads[word - 1].filter(([head, share]) => head !== tree[word - 1][HEAD] && share >= 0.01).sort((a, b) => b[1] - a[1]);
