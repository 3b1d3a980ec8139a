// The review of the main line, as it runs and once it is done.

// A game of so many moves is reviewed as soon as it is opened.
const MIN_MOVES_TO_REVIEW = 2;

// The server's latest word on it.
let review = null;

const mainLine = () => lineThrough(study.root);
const graph = new Graph((ply) => goTo(mainLine()[ply] ?? node));
const reviewStatus = el("div", "review-status");
const storyPart = el("div", "story");
const reviewPanel = el("section", "review-panel", graph.root, reviewStatus);

const startReview = () => changes.then(() => call("review", { study: study.id, engine }));

function reviewStatusNodes() {
  if (review?.progress !== undefined) {
    return [Object.assign(el("progress"), { value: review.progress, ariaLabel: t("Review", "棋譜解析") }), el("small", "", t(" Reviewing…", " 棋譜解析中…"))];
  }
  const start = button("choice", startReview, t("Review the game", "棋譜解析"));
  if (!review?.moments) return [review?.error && el("p", "wrong", review.error), start];
  return review.moments.map((index) => button(`moment ${review.marks[index].colour}`, () => goTo(mainLine()[index + 1]),
    el("small", "", t(`${study.first + index}. `, `${study.first + index}手目 `) + review.marks[index].name), mainLine()[index + 1].step[1]));
}

function storyNodes(story) {
  const passage = ({ text, index, sentences }) => el("p", "",
    index === undefined ? text : button("lead-in", () => goTo(mainLine()[index]), text), ...sentences.map((each) => t(" ", "") + each.text));
  return [el("h2", "", t("The game", "総評")), ...story.map(passage)];
}

function showReview() {
  if (review?.rates && review.rates.length !== mainLine().length) review = null;
  reviewPanel.hidden = Boolean(study.game) || study.is_problem || mainLine().length <= MIN_MOVES_TO_REVIEW;
  graph.root.toggleAttribute("hidden", !review?.rates);
  const dot = (mark, index) => mark && mark.colour !== "inaccuracy" && { ply: index + 1, colour: mark.colour, large: review.moments.includes(index) };
  graph.draw(review?.rates ?? [], (review?.marks ?? []).map(dot).filter(Boolean));
  graph.setCursor(Math.min(node.depth, fork().depth));
  update(reviewStatus, [review?.progress, review?.error, review?.moments, review?.marks], reviewStatusNodes);
  update(storyPart, !reviewPanel.hidden && isOnMainLine(node) && review?.story, storyNodes);
}

function setReview(latest) {
  if (JSON.stringify(latest) === JSON.stringify(review)) return;
  const hasMarks = review?.marks || latest?.marks;
  review = latest;
  showReview();
  if (hasMarks) showMoves();
}

function reviewIfGame() {
  setReview(null);
  if (!reviewPanel.hidden && !isFollowing()) startReview();
}

listeners.changed.push(showReview);
listeners.opened.push(reviewIfGame);
