// What the engine says of the position on the board.

// A candidate that loses more win rate than this is listed, but not drawn.
const MAX_LOSS_OF_ARROW = 0.06;

let heatShown = false;
// The latest `lines`, `verdict` and `explanation`.
let found = {};

const scoreBar = Object.assign(el("div", "score"), { role: "img" });
const verdictPart = el("div", "about-move");
const sentencePart = el("div", "about-position");
const candidatePart = el("div", "candidates");
const arrowColours = el("p", "hint key", el("span", "swatch better"), t(" Candidate ", " 候補手 "), el("span", "swatch aim"), t(" Threat", " 相手の狙い"));
const balancePart = el("div", "balance");
const statusPart = el("p", "status");
const saidParts = Object.assign(el("div", "", verdictPart, sentencePart), { ariaLive: "polite" });
const analysisPanel = el("section", "analysis", scoreBar, saidParts, candidatePart, arrowColours, balancePart, statusPart);

// A win rate is given for the side to move.
function scoreText({ rate, mate }) {
  const { black } = node.position;
  const winner = study.sides[rate >= 0.5 ? 0 : 1];
  const isProved = Number.isInteger(mate);
  if (study.is_problem && !(isProved && rate >= 0.5 === study.root.position.black)) return isProved ? t("No mate", "不詰") : t("No mate found", "詰み不明");
  if (mate === 0) return t(`${winner} has won`, `${winner}の勝ち`);
  return isProved ? t(`${winner} wins in ${mate}`, `あと${mate}手で${winner}の勝ち`) : `${study.sides[black ? 0 : 1]} ${percent(black ? rate : 1 - rate)}`;
}

function showScore(score) {
  const rate = score?.rate ?? 0.5;
  const ends = score ? [rate, 1 - rate].map(percent) : ["…", "…"];
  scoreBar.ariaLabel = score ? scoreText(score) : t("Thinking", "思考中");
  scoreBar.style.setProperty("--share", `${rate * 100}%`);
  fill(scoreBar, el("span", "", `▲${study.sides[0]} ${ends[0]}`), Number.isInteger(score?.mate) && el("b", "", scoreText(score)), el("span", "", `${ends[1]} △${study.sides[1]}`));
}

// A candidate's row stays while its move does, so that a click is not lost to a redrawing.
function showCandidates(candidates) {
  const rows = candidates.map(({ score, steps }, rank) => {
    const old = [...candidatePart.children].find((row) => row.dataset.move === steps[0][0]);
    const row = old ?? el("p", "candidate", button("choice", () => playSteps([steps[0]]), steps[0][1]), el("span", "verdict"), el("span"));
    row.dataset.move = steps[0][0];
    row.className = `candidate rank${rank}`;
    fill(row.children[1], scoreText(score));
    if (!row.matches(":hover, :focus-within") || !old) fill(row.children[2], viewer.moves(node.position, steps, 1));
    return row;
  });
  if (rows.some((row, index) => row !== candidatePart.children[index]) || rows.length !== candidatePart.children.length) fill(candidatePart, ...rows);
}

// The search may have changed its mind since the sentences were made.
function currentSentences() {
  const { explanation, lines } = found;
  const holds = explanation?.best === (lines?.candidates[0]?.steps[0][0] ?? null);
  return (explanation?.sentences ?? []).filter(({ topic }) => holds || !["best", "alternative"].includes(topic));
}

const aboutMoves = () => currentSentences().filter(({ topic }) => topic !== "standing" || found.explanation.best === null);

// Draws `part` again only if `content` has changed, since a screen reader would read it out again.
function update(part, content, draw) {
  const key = JSON.stringify(content ?? null, (name, value) => (name === "visits" ? undefined : value));
  if (part.key === key) return;
  part.key = key;
  if (part.matches(":hover, :focus-within")) viewer.point(null);
  fill(part, ...(content ? draw(content) : []));
}

function verdictNodes({ mark, sentences }) {
  const before = { position: node.parent.position, arrows: [[node.step[0], mark ? "played" : "good"]] };
  return [el("h2", "", t("The last move: ", "直前の手 ") + node.step[1], mark && el("span", `label ${mark.colour}`, mark.name)),
    ...sentences.map((each) => sentenceOn(viewer, before, each))];
}

function balanceNodes({ balance, sentences }) {
  const row = ([name, lead]) => {
    const said = Math.abs(lead) < 0.1 ? t("level", "互角") : study.sides[lead > 0 ? 0 : 1];
    const bar = el("span", lead > 0 ? "black" : "white");
    bar.style.width = `${Math.abs(lead) * 50}%`;
    return el("p", "", el("span", "", name), el("span", "lead", bar), el("small", "", said));
  };
  const standing = sentences.filter(({ topic }) => topic === "standing" && found.explanation.best !== null);
  return [el("h2", "", t("Assessment", "形勢判断")), ...standing.map((each) => sentenceOn(viewer, { position: node.position }, each)), el("div", "", ...balance.map(row)),
    el("p", "hint", t("The bars weigh the board as it stands, without looking ahead.", "4つの棒は今の盤面だけを見たもので、先の読みは入っていません。"))];
}

function showFindings() {
  const { lines, verdict, explanation } = found;
  const side = study.sides[node.position.black ? 0 : 1];
  showScore(lines?.score);
  showCandidates(lines?.candidates ?? []);
  update(verdictPart, verdict, verdictNodes);
  update(sentencePart, aboutMoves().length > 0 && aboutMoves(), (sentences) => [
    explanation.best && el("h2", "", t(`${side} to move`, `${side}の手番`)), ...sentences.map((each) => sentenceOn(viewer, { position: node.position }, each))]);
  update(balancePart, !study.is_problem && explanation, balanceNodes);
  const isClose = ({ score }) => Math.abs(score.rate - lines.score.rate) <= MAX_LOSS_OF_ARROW;
  const arrows = (lines?.candidates ?? []).filter(isClose).map(({ steps }, rank) => [steps[0][0], rank === 0 ? "better" : "other"]).reverse();
  const threat = currentSentences().find(({ topic, steps }) => topic === "threat" && steps[0]?.[0] === "pass");
  viewer.mark({ arrows, threat: threat?.steps[1][0], heat: heatShown && explanation?.heat });
}

async function analyse(signal) {
  const status = (...parts) => fill(statusPart, data.engines[engine], " ", found.lines && t(`${found.lines.visits} nodes `, `${found.lines.visits}ノード `), ...parts);
  const resume = () => button("link", () => ((isAnalysing = true), revisit()), t("Analyse", "検討する"));
  found = {};
  showFindings();
  scoreBar.hidden = !isAnalysing;
  if (!isAnalysing) return status(study.is_problem ? t("Try it yourself first. ", "まず自分で駒を動かしてみましょう ") : t("Paused. ", "停止中 "), resume());
  const stop = button("link", () => ((isAnalysing = false), revisit()), t("Pause", "止める"));
  status(stop);
  const onFinding = (finding) => (Object.assign(found, finding), showFindings(), status(stop));
  const isDone = await runTask({ task: "analyse", ...here() }, signal, onFinding);
  if (isDone) status();
  else status(t("Paused for another search. ", "ほかの探索のため一時停止中 "), resume());
}

function toggleHeat() {
  heatShown = !heatShown;
  if (!study.game) showFindings();
}
