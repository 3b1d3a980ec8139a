// The review on paper: after the story, a diagram for each moment with its arrows and its sentences.
// It exists only while the page is being printed.

function diagram(index, sentences, arrows) {
  const board = new Board(names);
  board.flipped = viewer.board.flipped;
  board.draw({ position: boards[index], arrows, mentioned: squaresOf(sentences) });
  return board.root;
}

const printed = (sentences) => sentences.map(({ basis, text }) => el("p", "", badge(basis), " ", text));

function momentCard(index) {
  const { sentences, better } = moves[index];
  const line = better && positions[index].pv;
  return el("article", "card", diagram(index, sentences, arrowsOf(index)),
    el("div", "", ...heading(index), el("p", "key", ...arrowKey(index)), ...printed(sentences),
      line?.length > 1 && el("p", "best-play", t("Best play: ", "読み筋 "), line.map(([, text]) => text).join(" "))));
}

function finalCard({ index, text, sentences }) {
  return el("article", "card", diagram(index, sentences, []),
    el("div", "", el("h2", "", t("The final position", "最終図")), el("p", "", text), ...printed(sentences)));
}

const handout = el("section", "handout");

function setPrinting(isPrinting) {
  if (!isPrinting) return handout.remove();
  const groups = data.moments.map(({ heading: title, indices }) => [el("h2", "group", title), ...indices.map(momentCard)]);
  handout.replaceChildren(...groups.flat(), finalCard(data.story.at(-1)));
  summary.before(handout);
}

window.onbeforeprint = () => setPrinting(true);
window.onafterprint = () => setPrinting(false);
matchMedia("print").onchange = ({ matches }) => setPrinting(matches);
