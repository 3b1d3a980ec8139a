// The review. `ply` moves have been played on the board; move n leads from position n - 1 to n.

const MARKS = { inaccuracy: "?!", dubious: "?", mistake: "??", blunder: "???" };
const { moves, positions, sides, first } = data;
const names = sides.map((side, index) => data.names[index] || side);
// The moves that the reader is led to, in the order of their headings.
const moments = data.moments.flatMap(({ indices }) => indices);
const boards = [parseSfen(data.start)];
for (const move of moves) boards.push(afterMove(boards.at(-1), move.step[0]));

// The moves whose answers are withheld until the reader has tried them, or asks.
const covered = new Set(kept.get("answers") ? [] : moments.filter((index) => moves[index].quiz));
const isCovered = (index) => covered.has(index);

let ply = 0;
let heatShown = false;
const viewer = new Viewer(names, refresh);
const place = bookmark.read();
viewer.board.flipped = place.has("ply") ? place.has("flip") : data.flipped;
const panel = el("section", "panel");
const moverRate = (index, at) => (boards[index].black ? positions[at].rate : 1 - positions[at].rate);
const mark = (move) => (move.good ? "!" : MARKS[move.label] || (move.slip ? "#" : ""));
const colour = (move) => (move.good ? "good" : move.label || (move.slip ? "mistake" : ""));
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

const viewOf = (index) => ({ position: boards[index], arrows: isCovered(index) ? [] : arrowsOf(index) });
const sentence = (index, said) => sentenceOn(viewer, viewOf(index), said);

// A passage that speaks of a position leads to it.
function passage({ part, text, index, sentences }) {
  const gap = t(" ", "");
  const leadIn = index === undefined ? el("span", "", text) : el("a", part, text);
  if (index !== undefined) Object.assign(leadIn, { href: "#", onclick: (event) => (event.preventDefault(), visit(index)) });
  const said = sentences.flatMap((each) => [pointing(viewer, el("span", "", each.text), viewOf(index), each.squares), gap]);
  if (!isCovered(index) || said.length === 0) return [leadIn, gap, ...said];
  return [leadIn, gap, button("link", () => uncover([index]), t("Why?", "理由を見る")), " ", el("span", "covered", ...said)];
}

// The passage that tells how the game was decided starts a paragraph, and so does the finish.
function story() {
  const paragraphs = [];
  for (const each of data.story) {
    if (paragraphs.length === 0 || ["losing_move", "turning_point", "finish"].includes(each.part)) paragraphs.push([]);
    paragraphs.at(-1).push(...passage(each));
  }
  return [el("h2", "", t("The game", "総評")), ...paragraphs.map((parts) => el("p", "", ...parts))];
}

function uncover(indices) {
  for (const index of indices) covered.delete(index);
  fill(told, ...story());
  showPanel();
  viewer.mark(currentView());
}

function setAnswersShown(areShown) {
  kept.set("answers", areShown);
  for (const index of moments) if (moves[index].quiz) covered.add(index);
  uncover(areShown ? moments : []);
}

function tree(origin, nodes, before) {
  return el("ul", "tree", ...nodes.map((node) => {
    let [last, steps] = [node, node.steps];
    while (last.children.length === 1) steps = [...steps, ...(last = last.children[0]).steps];
    const tag = (before.length === 0 || node.pass) && el("span", `tag ${node.pass ? "aim" : node.source}`, node.tag);
    const below = last.children.length > 0 && tree(origin, last.children, [...before, ...steps]);
    // Only the best move's lines are open at first.
    const folded = below && (node.source === "search" ? below : el("details", "", el("summary", "", t("More lines", "続きの変化")), below));
    return el("li", "", tag, viewer.moves(origin, [...before, ...steps], before.length), el("span", "verdict", node.verdict), folded);
  }));
}

function ask(index) {
  const side = sides[boards[index].black ? 0 : 1];
  go(index);
  viewer.ask(moves[index].quiz, t(`${side} to move. Pick a piece, then its square.`, `${side}の手番です。駒を選び、動かす先を選んでください。`),
    (right) => right && uncover([index]));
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
  if (isCovered(index)) {
    return [...heading(index), el("div", "actions", button("choice primary try", () => ask(index), t("Try it yourself", "自分で考える")),
      button("choice uncover", () => uncover([index]), t("Show the answer", "答えを見る")))];
  }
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

const ending = () => (ply === moves.length ? data.story.at(-1).sentences : []);

function showPanel() {
  const [index, { comment }] = [explained(), positions[ply]];
  fill(panel, ...(index === undefined ? standing() : explanation(index)),
    ...ending().map((each) => sentence(ply, each)), comment && el("blockquote", "", comment));
}

function currentView() {
  const [index, { heat, threat }] = [explained(), positions[ply]];
  const shown = index === undefined ? [threat].filter(Boolean) : isCovered(index) ? [] : moves[index].sentences;
  const arrows = isCovered(ply) ? arrowsOf(ply).slice(0, 1) : arrowsOf(ply);
  return { position: boards[ply], arrows, heat: heatShown && heat, mentioned: squaresOf([...shown, ...ending()]) };
}

function go(to) {
  ply = Math.max(0, Math.min(to, moves.length));
  showPanel();
  viewer.show(currentView());
}

// Goes to a position from afar. On a narrow screen, the board comes to the top with its panel below it.
function visit(to) {
  go(to);
  const isBeside = panel.offsetLeft > stage.offsetLeft + stage.offsetWidth / 2;
  (isBeside ? panel : stage).scrollIntoView({ block: isBeside ? "nearest" : "start" });
}

const graph = new Graph((at) => go(moments.find((index) => Math.abs(index + 1 - at) <= moves.length / 100) ?? at));
graph.draw(positions.map(({ rate }) => rate), [...moves.keys()]
  .filter((index) => moments.includes(index) || (moves[index].label && moves[index].label !== "inaccuracy"))
  .map((index) => ({ ply: index + 1, colour: colour(moves[index]), large: moments.includes(index) })));

const step = (by) => (viewer.line ? viewer.step(by) : go(ply + by));
const heatButton = control("heat", t("Heat", "働き"), t("Heat map (H)", "駒の働き (H)"), () => ((heatShown = !heatShown), viewer.mark(currentView())));
const leave = button("choice leave", () => go(ply), t("Back to the game", "本譜に戻る"));
const where = el("span", "where");
const legend = heatLegend();
const chips = new Map(moments.map((index) => [index,
  button(`moment ${colour(moves[index])}`, () => visit(index), el("small", "", number(index) + moves[index].name), moves[index].step[1])]));
const groups = data.moments.map(({ heading: title, indices }) => el("section", "", el("h2", "", title), el("div", "", ...indices.map((index) => chips.get(index)))));
const hasMistakes = moments.some((index) => !moves[index].good);
const told = el("section", "story", ...story());
const answersBox = Object.assign(el("input"), { type: "checkbox", id: "answers", checked: Boolean(kept.get("answers")), onchange: () => setAnswersShown(answersBox.checked) });
const answersSwitch = moments.some((index) => moves[index].quiz) && el("label", "switch", answersBox, t("Show all answers", "答えをすべて表示"));
const stage = el("div", "stage", viewer.frame,
  el("div", "controls",
    control("first", "|◀", t("Start (Home)", "最初へ (Home)"), () => step(-Infinity)),
    control("back", "◀", t("Back (←)", "戻る (←)"), () => step(-1)), where,
    control("forward", "▶", t("Forward (→)", "進む (→)"), () => step(1)),
    control("last", "▶|", t("End (End)", "最後へ (End)"), () => step(Infinity)),
    control("flip", t("Flip", "反転"), t("Flip (F)", "盤の反転 (F)"), () => viewer.flip()), heatButton),
  legend, leave, viewer.note);
const summary = el("section", "summary", ...data.blocks.map(block));
const listed = moves.map((move, index) => button(`move ${colour(move)}`, () => goToMove(index),
  el("small", "", String(first + index)), move.step[1], el("b", "", mark(move)), move.time && el("span", "time", move.time)));
const list = el("div", "moves", ...listed);

function refresh() {
  const current = explained() ?? ply - 1;
  listed.forEach((node, index) => node.classList.toggle("current", index === current));
  chips.forEach((node, index) => node.classList.toggle("current", index === current));
  centreIn(list, listed[current]);
  graph.setCursor(ply);
  bookmark.write({ ply, flip: viewer.board.flipped });
  where.textContent = viewer.line ? t("Line", "変化") : `${first - 1 + ply} / ${first - 1 + moves.length}`;
  heatButton.setAttribute("aria-pressed", heatShown);
  legend.hidden = !heatShown || Boolean(viewer.line || viewer.quiz);
  leave.hidden = !viewer.line && !viewer.quiz;
  // While the reader thinks, nothing gives the answer away.
  panel.classList.toggle("withheld", Boolean(viewer.quiz));
  told.classList.toggle("withheld", Boolean(viewer.quiz));
}

document.body.append(
  el("header", "", el("h1", "", data.title), el("p", "facts", ...data.facts.map((fact) => el("span", "", fact)))),
  el("main", "review",
    told,
    el("nav", "moments", ...groups, answersSwitch, !hasMistakes && el("p", "", t("No move changed the win rate much.", "勝率を大きく落とした手はありません。"))),
    stage,
    panel,
    el("div", "game", graph.root, list),
    summary),
  el("footer", "", ...Object.keys(BASES).map((basis) => el("span", "", badge(basis), " " + BASES[basis][1])),
    el("span", "", t("Judge: ", "形勢判断: ") + data.judge)));

// From a moment, the next in their order. From elsewhere, the next in the game.
function nextMoment() {
  const later = moments.filter((index) => index > ply);
  if (moments.includes(ply) || later.length === 0) return moments[(moments.indexOf(ply) + 1) % moments.length];
  return Math.min(...later);
}

onKeys({
  ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => step(-Infinity), End: () => step(Infinity), Escape: () => go(ply),
  n: () => visit(nextMoment() ?? ply), f: () => viewer.flip(), h: () => heatButton.click(), m: () => viewer.board.root.focus(),
});
go(place.has("ply") ? Number.parseInt(place.get("ply")) || 0 : (moments[0] ?? 0));
