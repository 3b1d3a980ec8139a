// The review. `ply` moves have been played on the board; move n leads from position n - 1 to n.

const MARKS = { inaccuracy: "?!", dubious: "?", mistake: "??", blunder: "???" };
const { moves, positions, sides, first } = data;
const names = sides.map((side, index) => data.names[index] || side);
// The moves that the reader is led to, in the order of their headings.
const moments = data.moments.flatMap(({ indices }) => indices);
const boards = [parseSfen(data.start)];
for (const move of moves) boards.push(afterMove(boards.at(-1), move.step[0]));

let ply = 0;
let heatShown = false;
const viewer = new Viewer(names, refresh);
viewer.board.flipped = data.flipped;
const panel = el("section", "panel");
const percent = (rate) => (rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100) + "%";
const moverRate = (index, at) => (boards[index].black ? positions[at].rate : 1 - positions[at].rate);
const mark = (move) => (move.good ? "!" : MARKS[move.label] || (move.slip ? "#" : ""));
const colour = (move) => (move.good ? "good" : move.label || (move.slip ? "mistake" : ""));
const squaresOf = (sentences) => sentences.flatMap(({ squares }) => squares);
const number = (index) => t(`${first + index}. `, `${first + index}手目 `);
const thought = ({ time }) => time && el("span", "fall time", t("time ", "消費時間 ") + time);
// A move that has sentences is shown before it is played, beside the better one.
const goToMove = (index) => go(moves[index].sentences ? index : index + 1);

// The move played and the better one, if move `index` is explained.
function arrowsOf(index) {
  const move = moves[index];
  if (!move?.sentences) return [];
  return [[move.step[0], move.good ? "good" : "played"], move.better && [move.better[0], "better"]].filter(Boolean);
}

function arrowKey(index) {
  const { step, better, good } = moves[index];
  return [el("span", `swatch ${good ? "good" : "played"}`), t("Played ", "本譜 ") + step[1],
    better && el("span", "swatch better"), better && t("Better ", "最善 ") + better[1]];
}

const showBoard = () => viewer.board.root.scrollIntoView({ block: "nearest" });

// While the mouse, the focus or a finger is on `node`, the board shows position `index` with `squares` marked.
function pointing(node, index, squares) {
  if (squares.length === 0) return node;
  const point = () => viewer.point({ position: boards[index], arrows: arrowsOf(index), pointed: squares });
  const release = () => viewer.point(null);
  node.tabIndex = 0;
  node.classList.add("pointing");
  node.addEventListener("focusin", point);
  node.addEventListener("focusout", release);
  // A finger leaves as soon as it is lifted, so its mark lasts as long as the focus that its tap gives.
  node.onpointerenter = ({ pointerType }) => pointerType === "mouse" && point();
  node.onpointerleave = ({ pointerType }) => pointerType === "mouse" && release();
  node.onclick = () => (node.focus({ preventScroll: true }), point(), showBoard());
  return node;
}

// A sentence about position `index`.
function sentence(index, { text, basis, visits, steps, squares }) {
  const play = (event) => {
    event.stopPropagation();
    viewer.play(boards[index], steps, steps[0][0] === "pass" ? 1 : 0);
    showBoard();
  };
  const node = el("p", "sentence", badge(basis, visits), " ", text, " ", steps.length > 0 && button("link", play, t("Play ▶", "再生 ▶")));
  return pointing(node, index, squares);
}

// A passage that speaks of a position leads to it.
function passage({ part, text, index, sentences }) {
  const gap = t(" ", "");
  const leadIn = index === undefined ? el("span", "", text) : el("a", part, text);
  if (index !== undefined) Object.assign(leadIn, { href: "#", onclick: (event) => (event.preventDefault(), go(index), showBoard()) });
  return [leadIn, gap, ...sentences.flatMap((each) => [pointing(el("span", "", each.text), index, each.squares), gap])];
}

// The passage that tells how the game was decided starts a paragraph, and so does the finish.
function story() {
  const paragraphs = [];
  for (const each of data.story) {
    if (paragraphs.length === 0 || ["losing_move", "turning_point", "finish"].includes(each.part)) paragraphs.push([]);
    paragraphs.at(-1).push(...passage(each));
  }
  return el("section", "story", el("h2", "", t("The game", "総評")), ...paragraphs.map((parts) => el("p", "", ...parts)));
}

function tree(origin, nodes, before) {
  return el("ul", "tree", ...nodes.map((node) => {
    let [last, steps] = [node, node.steps];
    while (last.children.length === 1) steps = [...steps, ...(last = last.children[0]).steps];
    const tag = (before.length === 0 || node.pass) && el("span", `tag ${node.pass ? "aim" : node.source}`, node.tag);
    const below = last.children.length > 0 && tree(origin, last.children, [...before, ...steps]);
    // Only the best move's lines are open at first.
    const folded = below && (node.source === "search" ? below : el("details", "", el("summary", "", t("More lines", "続きの変化")), below));
    return el("li", "", tag, viewer.moves(origin, steps, before), el("span", "verdict", node.verdict), folded);
  }));
}

function ask(index) {
  const side = sides[boards[index].black ? 0 : 1];
  go(index);
  viewer.ask(moves[index].quiz, t(`${side} to move. Pick a piece, then its square.`, `${side}の手番です。駒を選び、動かす先を選んでください。`));
}

// The move, what it is called, and what it did to its player's win rate.
function heading(index) {
  const move = moves[index];
  const rates = [index, index + 1].map((at) => percent(moverRate(index, at)));
  return [
    el("h2", "", number(index), move.step[1], move.name && el("span", `label ${colour(move)}`, move.name),
      el("span", "fall", t("win rate ", "勝率 ") + (move.good ? rates[1] : rates.join(" → "))), thought(move)),
    move.levelled && !move.good && el("p", "levelled", t("Allowing for the handicap: ", "手合いの差を割り引くと ") + move.levelled.map(percent).join(" → ")),
  ];
}

function explanation(index) {
  const [move, origin] = [moves[index], boards[index]];
  return [
    ...heading(index),
    ply === index && el("p", "key", ...arrowKey(index), move.quiz && button("choice try", () => ask(index), t("Try it yourself", "自分で考える"))),
    ...move.sentences.map((each) => sentence(index, each)),
    move.tree && el("h3", "", t("Lines", "変化"), " ", badge("searched"), el("small", "", t(` Percentages are ${sides[0]}'s win rate`, ` 数字は${sides[0]}の勝率`))),
    move.tree && tree(origin, move.tree, []),
  ];
}

// For a move that repeats a mistake: the way to the move at which that is explained.
function repetition({ told_at: index }) {
  return el("p", "repeat", t("The same oversight, several moves running. ", "同じ見落としが続いた中の一手です。"),
    button("link", () => go(index), t(`See move ${first + index} ▶`, `${first + index}手目の解説へ ▶`)));
}

function standing() {
  const { rate, basis, visits, pv, threat } = positions[ply];
  const last = moves[ply - 1];
  const isRepeat = last?.told_at !== undefined;
  return [
    ...(isRepeat ? [...heading(ply - 1), repetition(last)] : [el("h2", "", last ? number(ply - 1) + last.step[1] : t("Start", "開始局面"), last && thought(last))]),
    el("p", "sentence", badge(basis, visits), " ", t(`${sides[0]} ${percent(rate)}, ${sides[1]} ${percent(1 - rate)}`, `勝率は${sides[0]}${percent(rate)}、${sides[1]}${percent(1 - rate)}`)),
    threat && sentence(ply, threat),
    pv.length > 0 && el("p", "sentence", badge(basis, visits), t(" Best play: ", " 読み筋 "), viewer.moves(boards[ply], pv)),
  ];
}

// The move that the panel explains: the next one, or else the last.
const explained = () => [ply, ply - 1].find((index) => moves[index]?.sentences);

function go(to) {
  ply = Math.max(0, Math.min(to, moves.length));
  const [index, { comment, heat, threat }] = [explained(), positions[ply]];
  const ending = ply === moves.length ? data.story.at(-1).sentences : [];
  const shown = index === undefined ? [threat].filter(Boolean) : moves[index].sentences;
  const parts = [...(index === undefined ? standing() : explanation(index)),
    ...ending.map((each) => sentence(ply, each)), comment && el("blockquote", "", comment)];
  panel.replaceChildren(...parts.filter(Boolean));
  viewer.show({ position: boards[ply], arrows: arrowsOf(ply), heat: heatShown && heat, mentioned: squaresOf([...shown, ...ending]) });
}

const graph = svg("svg", { viewBox: "0 0 400 130", class: "graph", role: "img", "aria-label": t("Win rate", "勝率") });
const point = (at) => [24 + (at * 370) / Math.max(1, moves.length), 125 - positions[at].rate * 120];
const cursor = svg("path", { class: "cursor" });
const curve = positions.map((_, at) => point(at).join(" ")).join("L");
graph.append(
  svg("path", { d: "M24 5H394M24 65H394M24 125H394", class: "axis" }),
  ...[["▲", 13], ["50", 68], ["△", 124]].map(([text, y]) => svg("text", { x: 12, y, class: "coordinate" }, text)),
  svg("path", { d: `M24 65L${curve}V65Z`, class: "area" }),
  svg("path", { d: `M${curve}`, class: "curve" }),
  cursor,
  ...moves.map((move, index) => (moments.includes(index) || (move.label && move.label !== "inaccuracy")) &&
    svg("circle", { cx: point(index + 1)[0], cy: point(index + 1)[1], r: moments.includes(index) ? 4 : 2.5, class: colour(move) })).filter(Boolean));
graph.onclick = ({ clientX }) => {
  const { left, width } = graph.getBoundingClientRect();
  const at = Math.round(((((clientX - left) / width) * 400 - 24) / 370) * moves.length);
  const near = moments.find((index) => Math.abs(index + 1 - at) <= moves.length / 100);
  go(near ?? at);
};

const step = (by) => (viewer.line ? viewer.step(by) : go(ply + by));
const control = (id, text, title, onclick) => Object.assign(button("", onclick, text), { id, title, ariaLabel: title });
const heatButton = control("heat", t("Heat map", "駒の働き"), t("Heat map (H)", "駒の働き (H)"), () => ((heatShown = !heatShown), go(ply)));
const leave = button("choice leave", () => go(ply), t("Back to the game", "本譜に戻る"));
const where = el("span", "where");
const legend = el("p", "legend", badge("network"), " − " + data.legend[1], el("span", "ramp"), data.legend[0] + " +");
const chips = new Map(moments.map((index) => [index,
  button(`moment ${colour(moves[index])}`, () => go(index), el("small", "", number(index) + moves[index].name), moves[index].step[1])]));
const groups = data.moments.map(({ heading: title, indices }) => el("section", "", el("h2", "", title), el("div", "", ...indices.map((index) => chips.get(index)))));
const hasMistakes = moments.some((index) => !moves[index].good);
const told = story();
const summary = el("section", "summary", ...data.blocks.map(block));
const listed = moves.map((move, index) => button(`move ${colour(move)}`, () => goToMove(index),
  el("small", "", String(first + index)), move.step[1], el("b", "", mark(move)), move.time && el("span", "time", move.time)));
const list = el("div", "moves", ...listed);

function refresh() {
  const current = explained() ?? ply - 1;
  listed.forEach((node, index) => node.classList.toggle("current", index === current));
  chips.forEach((node, index) => node.classList.toggle("current", index === current));
  if (listed[current]) list.scrollTop = listed[current].offsetTop - list.clientHeight / 2;
  cursor.setAttribute("d", `M${point(ply)[0]} 0v130`);
  where.textContent = viewer.line ? t("Line", "変化") : `${first - 1 + ply} / ${first - 1 + moves.length}`;
  heatButton.setAttribute("aria-pressed", heatShown);
  legend.hidden = !heatShown || Boolean(viewer.line || viewer.quiz);
  leave.hidden = !viewer.line && !viewer.quiz;
  // While the reader thinks, nothing gives the answer away.
  panel.hidden = Boolean(viewer.quiz);
  told.classList.toggle("withheld", Boolean(viewer.quiz));
}

document.body.append(
  el("header", "", el("h1", "", data.title), el("p", "facts", ...data.facts.map((fact) => el("span", "", fact)))),
  el("main", "review",
    told,
    el("nav", "moments", ...groups, !hasMistakes && el("p", "", t("No move changed the win rate much.", "勝率を大きく落とした手はありません。"))),
    el("div", "stage", viewer.board.root, legend,
      el("div", "controls",
        control("first", "|◀", t("Start (Home)", "最初へ (Home)"), () => go(0)),
        control("back", "◀", t("Back (←)", "戻る (←)"), () => step(-1)), where,
        control("forward", "▶", t("Forward (→)", "進む (→)"), () => step(1)),
        control("last", "▶|", t("End (End)", "最後へ (End)"), () => go(moves.length)),
        control("flip", t("Flip", "反転"), t("Flip (F)", "盤の反転 (F)"), () => viewer.flip()), heatButton),
      viewer.note, leave),
    panel,
    el("div", "game", graph, list),
    summary),
  el("footer", "", ...Object.keys(BASES).map((basis) => el("span", "", badge(basis), " " + BASES[basis][1])),
    el("span", "", t("Judge: ", "形勢判断: ") + data.judge)));

// From a moment, the next in their order. From elsewhere, the next in the game.
function nextMoment() {
  const later = moments.filter((index) => index > ply);
  if (moments.includes(ply) || later.length === 0) return moments[(moments.indexOf(ply) + 1) % moments.length];
  return Math.min(...later);
}

document.onkeydown = (event) => {
  const actions = {
    ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => go(0), End: () => go(moves.length), Escape: () => go(ply),
    n: () => go(nextMoment() ?? ply), f: () => viewer.flip(), h: () => heatButton.click(),
  };
  const action = actions[event.key] || actions[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
go(moments[0] ?? 0);
