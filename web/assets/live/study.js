// The open study: its tree of moves, the place in it, and changes to it.
// A node has its step, comment, position, depth, parent and children. A path is a list of USI moves.

let study = null;
let node = null;
// The nodes from the start to the end of the line that `node` is on.
let line = [];
let engine = 0;
let isAnalysing = true;

const viewer = new Viewer(["", ""], () => listeners.drawn.forEach((listener) => listener()));
// `moved` hears of another position, and is given a signal that ends with it. `changed` hears of
// any change to the tree or the place, `opened` of another study, and `drawn` of each drawing of the board.
const listeners = { moved: [], changed: [], opened: [], drawn: [] };

const nodesTo = (last) => {
  const nodes = [];
  for (let each = last; each; each = each.parent) nodes.push(each);
  return nodes.reverse();
};
const pathOf = (last) => nodesTo(last).slice(1).map(({ step }) => step[0]);
const childOf = (parent, usi) => parent.children.find(({ step }) => step[0] === usi);
// The node at the end of `path`, or the last one of it that exists.
function nodeAt(path) {
  let found = study.root;
  for (const usi of path) {
    if (!childOf(found, usi)) break;
    found = childOf(found, usi);
  }
  return found;
}

function lineThrough(middle) {
  const nodes = nodesTo(middle);
  while (nodes.at(-1).children.length > 0) nodes.push(nodes.at(-1).children[0]);
  return nodes;
}

function addNode(parent, move) {
  const child = { comment: "", ...move, parent, depth: parent.depth + 1, children: [], position: afterMove(parent.position, move.step[0]) };
  parent.children.push(child);
  return child;
}

function treeOf({ start, moves: [first, ...moves] }) {
  const latestAtDepth = [{ ...first, children: [], position: parseSfen(start) }];
  for (const move of moves) latestAtDepth[move.depth] = addNode(latestAtDepth[move.depth - 1], move);
  return latestAtDepth[0];
}

// What a request needs to know of the position on the board.
const here = () => ({ study: study.id, path: pathOf(node), engine });

let visit = new AbortController();
let visited = null;

// Shows the position of `node` afresh, which ends whatever was going on in the last one.
function revisit() {
  visit.abort();
  visit = new AbortController();
  viewer.show({ position: node.position });
  listeners.moved.forEach((listener) => listener(visit.signal));
}

function goTo(target) {
  node = target;
  if (!line.includes(node)) line = lineThrough(node);
  const place = JSON.stringify([study.id, pathOf(node), study.game && node === line.at(-1)]);
  if (place !== visited) {
    visited = place;
    revisit();
  }
  listeners.changed.forEach((listener) => listener());
}

// Takes the server's word for the study, and stays at the same place as far as that still exists.
function adopt(view, path = pathOf(node), pathOfLine = pathOf(line.at(-1))) {
  study = { ...view, root: treeOf(view) };
  line = lineThrough(nodeAt(pathOfLine));
  viewer.board.names = view.summary.names;
  goTo(nodeAt(path));
}

// With no `path`, a game against the engine opens at its end, and any other at its start.
async function openStudy(id, path) {
  await changes;
  const view = await call("read", { study: id, tab });
  const isOther = id !== study?.id;
  // A problem is not given away before it is tried.
  if (isOther) isAnalysing = !view.is_problem;
  if (isOther && view.game) viewer.board.flipped = !view.game.user_is_black;
  const start = path ?? (view.game ? pathOf(lineThrough(treeOf(view)).at(-1)) : []);
  adopt(view, start, start);
  if (isOther) listeners.opened.forEach((listener) => listener());
}

// Changes are sent one after another. The page shows each at once, and the server's answer after the last.
let changes = Promise.resolve();
let unsent = 0;

function change(name, fields) {
  const id = study.id;
  unsent += 1;
  const send = async () => {
    const refused = (error) => (complain(error), call("read", { study: id, tab }));
    const view = await call(name, { study: id, tab, revision: study.revision, ...fields }).catch(refused).finally(() => (unsent -= 1));
    if (id === study.id) study.revision = view.revision;
    if (id === study.id && unsent === 0) adopt(view);
  };
  changes = changes.then(send).catch(complain);
  return changes;
}

const edit = (kind, fields = {}, target = node) => change("edit", { path: pathOf(target), edit: { kind, ...fields } });
window.addEventListener("beforeunload", (event) => unsent > 0 && event.preventDefault());

// Plays `steps` from the node `from`.
function playSteps(steps, from = node) {
  const isNew = nodeAt([...pathOf(from), ...steps.map(([usi]) => usi)]).depth < from.depth + steps.length;
  const last = steps.reduce((parent, step) => childOf(parent, step[0]) ?? addNode(parent, { step }), from);
  if (isNew) edit("add", {}, last);
  goTo(last);
}

function removeMove(target) {
  edit("remove", {}, target);
  target.parent.children = target.parent.children.filter((child) => child !== target);
  line = [];
  goTo(target.parent);
}

// Lets the user move. Returns what the rules allow. Picks that come before the server's answer wait for it.
async function offerMoves(signal) {
  viewer.expectOffer();
  const rules = await call("rules", here());
  signal.throwIfAborted();
  viewer.offer(rules.moves.map(([usi]) => usi), (usi) => playSteps([rules.moves.find((step) => step[0] === usi)]));
  return rules;
}
