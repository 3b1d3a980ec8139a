// The list of moves with its variations, and the user's comment on the position.

const SAVE_COMMENT_AFTER_MILLISECONDS = 500;

const moveList = Object.assign(el("div", "moves"), { role: "group", ariaLabel: t("Moves", "棋譜") });
const undoButton = control("undo", t("Undo", "元に戻す"), t("Undo the last change (U)", "最後の変更を元に戻す (U)"), undo);
const mainButton = control("make-main", t("Make main line", "本譜にする"), t("Make this line the main line", "この変化を本譜にする"), () => edit("make_main"));
const removeButton = control("remove", t("Delete from here", "以降を削除"), t("Delete this move and what follows it", "この手から先を削除"), () => removeMove(node));
const commentBox = Object.assign(el("textarea"), {
  id: "comment", rows: 3, maxLength: 20000, placeholder: t("Your comment on this position", "この局面へのコメント"), ariaLabel: t("Comment", "コメント"),
});
const movesPanel = el("section", "tree-panel", moveList, el("div", "controls", undoButton, mainButton, removeButton), commentBox);

const isOnMainLine = (each) => nodesTo(each).every((it) => !it.parent || it.parent.children[0] === it);
// The last node that the line shares with the main line.
const fork = () => line[line.findIndex((each) => each.parent && each.parent.children[0] !== each) - 1] ?? line.at(-1);

function undo() {
  saveComment();
  if (!study.game) change("undo");
}

function showMoves() {
  const shared = fork().depth;
  const row = (each) => {
    const mark = each.depth <= shared && review?.marks?.[each.depth - 1];
    const go = button(`move ${mark?.colour ?? ""}${each === node ? " current" : ""}${each.depth > shared ? " variation" : ""}`, () => goTo(each),
      el("small", "", each.parent && String(study.first + each.depth - 1)), each.step?.[1] ?? t("Start", "開始局面"), mark && el("b", "", mark.name), each.comment && el("span", "time", "✎"));
    go.ariaCurrent = each === node;
    const others = (each.parent?.children ?? []).filter((other) => other !== each);
    return el("div", "", go, ...others.map((other) => button("fork", () => goTo(other), other.step[1])));
  };
  const hadFocus = moveList.contains(document.activeElement);
  fill(moveList, ...line.map(row), line.at(-1).ending && el("div", "ending", line.at(-1).ending));
  centreIn(moveList, moveList.querySelector(".current"));
  if (hadFocus) moveList.querySelector(".current").focus({ preventScroll: true });
  undoButton.disabled = !(study.can_undo || unsent > 0) || Boolean(study.game);
  mainButton.disabled = isOnMainLine(node) || Boolean(study.game);
  removeButton.disabled = !node.parent || Boolean(study.game);
}

// The comment being written: its node, the text that it began from, and its timer.
let draft = null;

function saveComment() {
  if (!draft) return;
  const { target, seen, timer } = draft;
  clearTimeout(timer);
  draft = null;
  target.comment = commentBox.value;
  edit("comment", { seen, text: commentBox.value }, target);
}

commentBox.oninput = () => {
  draft ??= { target: node, seen: node.comment };
  clearTimeout(draft.timer);
  draft.timer = setTimeout(saveComment, SAVE_COMMENT_AFTER_MILLISECONDS);
};
commentBox.onblur = saveComment;
window.addEventListener("beforeunload", (event) => draft && (saveComment(), event.preventDefault()));

function showComment() {
  // The server drops spaces at the ends of lines, which the user may be about to type after.
  const trimmed = (text) => text.replace(/\s+$/gm, "");
  if (!draft && trimmed(commentBox.value) !== trimmed(node.comment)) commentBox.value = node.comment;
}

new ResizeObserver(() => centreIn(moveList, moveList.querySelector(".current"))).observe(moveList);
listeners.moved.push(saveComment);
listeners.changed.push(showMoves, showComment);
