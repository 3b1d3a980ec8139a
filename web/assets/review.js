// The review. `ply` moves have been played on the board; move n leads from position n - 1 to n.

const MARKS = { inaccuracy: "?!", dubious: "?", mistake: "??", blunder: "???" };
const { moves, positions, moments, sides, first } = data;
const boards = [parseSfen(data.start)];
for (const move of moves) boards.push(afterMove(boards.at(-1), move.step[0]));

let ply = 0;
let heatShown = false;
const viewer = new Viewer(sides.map((side, index) => data.names[index] || side), refresh);
const panel = el("section", "panel");
const percent = (rate) => (rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100) + "%";
const moverRate = (index, at) => (boards[index].black ? positions[at].rate : 1 - positions[at].rate);
const mark = (move) => MARKS[move.label] || (move.slip ? "#" : "");
const number = (index) => t(`${first + index}. `, `${first + index}手目 `);
const thought = ({ time }) => time && el("span", "fall time", t("time ", "消費時間 ") + time);
// A move that has sentences is shown before it is played, beside the better one.
const goToMove = (index) => go(moves[index].sentences ? index : index + 1);

function sentence(origin, { text, basis, visits, steps }) {
  const play = () => {
    viewer.play(origin, steps, steps[0][0] === "pass" ? 1 : 0);
    viewer.board.root.scrollIntoView({ block: "nearest" });
  };
  return el("p", "sentence", badge(basis, visits), " ", text, " ", steps.length > 0 && button("link", play, t("Play ▶", "再生 ▶")));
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

function explanation(index) {
  const [move, origin] = [moves[index], boards[index]];
  return [
    el("h2", "", number(index), move.step[1], ...move.names.map((name) => el("span", `label ${move.label || "mistake"}`, name)),
      el("span", "fall", t("win rate ", "勝率 ") + `${percent(moverRate(index, index))} → ${percent(moverRate(index, index + 1))}`), thought(move)),
    move.levelled && el("p", "levelled", t("Allowing for the handicap: ", "手合いの差を割り引くと ") + move.levelled.map(percent).join(" → ")),
    ply === index && el("p", "key",
      el("span", "swatch played"), t("Played ", "本譜 ") + move.step[1],
      move.better && el("span", "swatch better"), move.better && t("Better ", "最善 ") + move.better[1],
      move.quiz && button("choice try", () => ask(index), t("Try it yourself", "自分で考える"))),
    ...move.sentences.map((each) => sentence(origin, each)),
    move.tree && el("h3", "", t("Lines", "変化"), " ", badge("searched"), el("small", "", t(` Percentages are ${sides[0]}'s win rate`, ` 数字は${sides[0]}の勝率`))),
    move.tree && tree(origin, move.tree, []),
  ];
}

function standing() {
  const { rate, basis, visits, pv, threat } = positions[ply];
  return [
    el("h2", "", ply ? number(ply - 1) + moves[ply - 1].step[1] : t("Start", "開始局面"), ply > 0 && thought(moves[ply - 1])),
    el("p", "sentence", badge(basis, visits), " ", t(`${sides[0]} ${percent(rate)}, ${sides[1]} ${percent(1 - rate)}`, `勝率は${sides[0]}${percent(rate)}、${sides[1]}${percent(1 - rate)}`)),
    threat && sentence(boards[ply], threat),
    pv.length > 0 && el("p", "sentence", badge(basis, visits), t(" Best play: ", " 読み筋 "), viewer.moves(boards[ply], pv)),
  ];
}

// The move that the panel explains: the next one, or else the last.
const explained = () => [ply, ply - 1].find((index) => moves[index]?.sentences);

function go(to) {
  ply = Math.max(0, Math.min(to, moves.length));
  const [next, index, { comment, heat }] = [moves[ply], explained(), positions[ply]];
  const arrows = next?.sentences ? [[next.step[0], "played"], next.better && [next.better[0], "better"]].filter(Boolean) : [];
  const parts = [...(index === undefined ? standing() : explanation(index)), comment && el("blockquote", "", comment)];
  panel.replaceChildren(...parts.filter(Boolean));
  viewer.show({ position: boards[ply], arrows, heat: heatShown && heat });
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
    svg("circle", { cx: point(index + 1)[0], cy: point(index + 1)[1], r: moments.includes(index) ? 4 : 2.5, class: move.label || "inaccuracy" })).filter(Boolean));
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
const chips = moments.map((index) => button(`moment ${moves[index].label || "inaccuracy"}`, () => go(index),
  el("small", "", number(index) + moves[index].names.join(t(", ", "・"))), moves[index].step[1]));
const listed = moves.map((move, index) => button(`move ${move.label || ""}`, () => goToMove(index),
  el("small", "", String(first + index)), move.step[1], el("b", "", mark(move)), move.time && el("span", "time", move.time)));
const list = el("div", "moves", ...listed);

function refresh() {
  const current = explained() ?? ply - 1;
  listed.forEach((node, index) => node.classList.toggle("current", index === current));
  chips.forEach((node, index) => node.classList.toggle("current", moments[index] === current));
  if (listed[current]) list.scrollTop = listed[current].offsetTop - list.clientHeight / 2;
  cursor.setAttribute("d", `M${point(ply)[0]} 0v130`);
  where.textContent = viewer.line ? t("Line", "変化") : `${first - 1 + ply} / ${first - 1 + moves.length}`;
  heatButton.setAttribute("aria-pressed", heatShown);
  legend.hidden = !heatShown || Boolean(viewer.line || viewer.quiz);
  leave.hidden = !viewer.line && !viewer.quiz;
  // While the reader thinks, nothing gives the answer away.
  panel.hidden = Boolean(viewer.quiz);
}

document.body.append(
  el("header", "", el("h1", "", data.title), el("p", "facts", ...data.facts.map((fact) => el("span", "", fact)))),
  el("main", "review",
    el("nav", "moments", el("h2", "", t("Turning points", "勝負の分かれ目")),
      chips.length ? el("div", "", ...chips) : el("p", "", t("No move changed the win rate much.", "勝率を大きく落とした手はありません。"))),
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
    el("section", "summary", ...data.blocks.map(block))),
  el("footer", "", ...Object.keys(BASES).map((basis) => el("span", "", badge(basis), " " + BASES[basis][1])),
    el("span", "", t("Judge: ", "形勢判断: ") + data.judge)));

document.onkeydown = (event) => {
  const actions = {
    ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => go(0), End: () => go(moves.length), Escape: () => go(ply),
    n: () => go(moments.find((index) => index > ply) ?? moments[0] ?? ply), f: () => viewer.flip(), h: () => heatButton.click(),
  };
  const action = actions[event.key] || actions[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
go(moments[0] ?? 0);
