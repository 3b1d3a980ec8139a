// Setting up a position, and asking about a mate problem.

const PROMOTABLE = "PLNSBR";
const ERASER = "erase";

function sfenOf({ squares, hands, black }) {
  const row = (rank) => [..."987654321"].map((file) => squares[file + rank] ?? "1").join("").replace(/1+/g, (empty) => empty.length);
  const held = [..."RBGSNLPrbgsnlp"].filter((letter) => hands[letter]).map((letter) => (hands[letter] > 1 ? hands[letter] : "") + letter);
  return `${[...RANKS].map(row).join("/")} ${black ? "b" : "w"} ${held.join("") || "-"} 1`;
}

// Each tap promotes a piece, or else gives it to the other side.
function turned(piece) {
  if (PROMOTABLE.includes(piece.toUpperCase())) return "+" + piece;
  const plain = piece.slice(-1);
  return isBlack(plain) ? plain.toLowerCase() : plain.toUpperCase();
}

class Editor {
  constructor(position) {
    this.board = new Board(data.sides);
    this.board.root.classList.add("asking");
    this.board.root.setAttribute("tabindex", 0);
    enablePicking(this.board, (place) => this.pick(place));
    // The piece that each pick puts down, or the eraser. With neither, picks move pieces.
    this.tool = null;
    this.tools = [..."KRBGSNLPkrbgsnlp", ERASER].map((tool) => Object.assign(button("", () => this.choose(tool), this.icon(tool)), {
      value: tool, ariaLabel: tool === ERASER ? t("Erase", "消す") : this.board.pieceName(tool),
    }));
    this.load(position);
  }

  icon(tool) {
    return tool === ERASER ? t("Erase", "消す") : svg("svg", { viewBox: "0 0 40 40" }, this.board.piece(tool, [20, 20]));
  }

  load({ squares, hands, black }) {
    this.position = { squares: { ...squares }, hands: { ...hands }, black, last: null };
    this.choose(null);
  }

  choose(tool) {
    [this.tool, this.selected] = [tool === this.tool ? null : tool, null];
    this.draw();
  }

  draw() {
    for (const each of this.tools) each.ariaPressed = each.value === this.tool;
    this.board.draw({ position: this.position, selected: this.selected });
  }

  take(place) {
    const { squares, hands } = this.position;
    const piece = place.length === 1 ? place : squares[place];
    if (place.length === 1) hands[place] -= 1;
    else delete squares[place];
    return piece;
  }

  // A piece that is in the way goes to the hand of the one that takes its square.
  put(piece, place) {
    const { squares, hands } = this.position;
    const hold = (held, black) => {
      const letter = black ? held.slice(-1).toUpperCase() : held.slice(-1).toLowerCase();
      if (letter.toUpperCase() !== "K") hands[letter] = (hands[letter] ?? 0) + 1;
    };
    if (place.length !== 2) return hold(piece, place.length === 1 ? isBlack(place) : place === "black");
    if (squares[place] && !this.tool) hold(squares[place], isBlack(piece));
    squares[place] = piece;
  }

  pick(place) {
    const [{ squares }, from] = [this.position, this.selected];
    this.selected = null;
    if (this.tool === ERASER) this.take(place);
    else if (this.tool && squares[place]?.slice(-1).toUpperCase() !== this.tool.toUpperCase()) this.put(this.tool, place);
    else if ((this.tool || from === place) && squares[place]) squares[place] = turned(squares[place]);
    else if (from && from !== place) this.put(this.take(from), place);
    else if (!from && (place.length === 1 || squares[place])) this.selected = place;
    this.draw();
  }
}

// The last editor and the node that it was opened on, so that closing it by mistake loses nothing.
let lastSetup = null;

function setupDialog() {
  if (lastSetup?.node !== node) lastSetup = { node, editor: new Editor(node.position) };
  const { editor } = lastSetup;
  const turn = selectField("turn", t("To move", "手番"), [[true, data.sides[0]], [false, data.sides[1]]], editor.position.black);
  turn.onchange = () => ((editor.position.black = turn.read()), editor.draw());
  const preset = (text, position) => button("choice", () => (editor.load(position), (turn.querySelector("select").selectedIndex = position.black ? 0 : 1)), text);
  const [note, guarded] = failureNote();
  const finish = (isProblem) => guarded(async () => {
    await openStudy((await call("set_up", { sfen: sfenOf(editor.position), is_problem: isProblem })).study);
    closeDialog();
  });
  const hint = t("Choose a piece and tap squares or a stand, or drag the pieces. Tap a piece again to promote it or turn it round.",
    "駒を選んでマスや駒台を押すか、駒をドラッグします。同じ駒をもう一度押すと、成りと向きが変わります。");
  openDialog(t("Set up a position", "局面編集"), el("div", "editor", el("div", "frame", editor.board.root), el("div", "",
    el("div", "palette", ...editor.tools), note,
    el("div", "actions", button("choice primary", finish(false), t("Analyse", "この局面を検討")), button("choice primary", finish(true), t("As a mate problem", "詰将棋にする"))),
    el("div", "actions", preset(t("Only a king", "玉だけにする"), parseSfen("4k4/9/9/9/9/9/9/9/9 b - 1")),
      preset(data.starts[0][0], parseSfen(data.starts[0][1])), preset(t("As on the board", "盤上の局面"), node.position)),
    turn, el("p", "hint", hint, t(" In a mate problem, the defender gets the spare pieces.", "詰将棋では、残りの駒は玉方の持駒になります。")))));
}

async function askAboutProblem(question, title) {
  const [answer, cancel] = [el("div", "answer", el("p", "", t("Searching, for up to 30 seconds…", "調べています（最長30秒）…"))), new AbortController()];
  const dialog = openDialog(title, answer);
  dialog.addEventListener("close", () => (cancel.abort(), revisit()));
  await changes;
  await runTask({ task: "problem", question, ...here() }, cancel.signal, ({ blocks }) => fill(answer, ...blocks.map(block)))
    .catch((error) => fill(answer, el("p", "wrong", error.message)));
}

const problemButton = (question, title) => button("choice", () => askAboutProblem(question, title), title);
const problemPanel = el("section", "problem actions");

listeners.opened.push(() => fill(problemPanel, ...(study.is_problem
  ? [problemButton("solve", t("Solve", "解く")), problemButton("check", t("Check", "余詰検討")), problemButton("score", t("Score", "採点"))]
  : [problemButton("solve", t("Look for a mate", "詰みを探す"))])));
