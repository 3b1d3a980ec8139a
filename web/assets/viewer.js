// A board that plays out lines and takes moves. A step is [USI notation, the reader's notation].

const STEP_MILLISECONDS = 1100;
const BASES = {
  proved: [t("proved", "証明"), t("Proved by the mate solver", "詰み探索で証明済み")],
  searched: [t("searched", "探索"), t("Estimated by a search", "探索による推定")],
  network: [t("network", "直感"), t("One look by the network, without a search", "ネットワークの一目の判断（探索なし）")],
};

function badge(basis, visits) {
  const [name, meaning] = BASES[basis];
  return Object.assign(el("span", `badge ${basis}`, name), { title: visits ? `${meaning} (${visits})` : meaning });
}

class Viewer {
  // `onChange` is told whenever a line or a quiz begins, moves or ends.
  constructor(names, onChange = () => {}) {
    this.board = new Board(names);
    enablePicking(this.board, (place) => this.pick(place));
    this.promotion = el("div", "promotion");
    this.frame = el("div", "frame", this.board.root, this.promotion);
    this.note = Object.assign(el("div", "note"), { ariaLive: "polite" });
    Object.assign(this, { onChange, line: null, quiz: null, offered: null });
  }

  // Brings the board, and whatever asks or answers beside it, onto the screen.
  reveal() {
    this.frame.parentElement?.scrollIntoView({ block: "nearest" });
  }

  // Shows a view of the game itself, which ends any line or quiz.
  show(view) {
    Object.assign(this, { view, line: null, quiz: null, offered: null, selected: null, glimpse: null });
    fill(this.note);
    fill(this.promotion);
    this.draw();
  }

  // Changes the marks on the game's view, and leaves alone whatever the reader is doing.
  mark(marks) {
    Object.assign(this.view, marks);
    this.draw();
  }

  // Shows `glimpse` in place of the game's view, until it is called with null. A line or a quiz is left alone.
  point(glimpse) {
    const isBusy = this.line || this.quiz;
    this.glimpse = isBusy ? null : glimpse;
    if (!isBusy) this.drawBoard();
  }

  currentView() {
    if (this.line) {
      const { origin, steps, at } = this.line;
      const position = steps.slice(0, at).reduce((now, [usi]) => afterMove(now, usi), origin);
      const next = steps[at]?.[0];
      const isAim = steps[at - 1]?.[0] === "pass";
      return { position, arrows: next && next !== "pass" ? [[next, isAim ? "aim" : "next"]] : [] };
    }
    const view = this.quiz ? { position: this.view.position } : (this.glimpse ?? this.view);
    return { ...view, selected: this.selected, targets: this.choices().map((usi) => usi.slice(2, 4)) };
  }

  // A position other than the game's own is framed.
  drawBoard() {
    const view = this.currentView();
    this.board.root.classList.toggle("aside", Boolean(this.line) || view.position !== this.view.position);
    this.board.draw(view);
  }

  draw() {
    const { root } = this.board;
    const isAsking = Boolean(this.offered && !this.line);
    root.classList.toggle("asking", isAsking);
    root.setAttribute("tabindex", isAsking ? 0 : -1);
    this.drawBoard();
    this.onChange();
  }

  flip() {
    this.board.flipped = !this.board.flipped;
    this.draw();
  }

  // Shows the position after `at` steps of a line. `lead` goes before the line's moves.
  play(origin, steps, at, ...lead) {
    this.line = { origin, steps, at: Math.max(0, Math.min(at, steps.length)), lead };
    [this.selected, this.glimpse] = [null, null];
    fill(this.promotion);
    fill(this.note, ...lead, this.moves(origin, steps, 0, this.line.at, lead));
    this.draw();
    this.reveal();
    // A verdict in the note matters more than the move.
    if (lead.length === 0) centreIn(this.note, this.note.querySelector(".current"));
  }

  // Goes on through the line by itself, until the reader does anything to it.
  playOn() {
    const { line } = this;
    if (line.at < line.steps.length) setTimeout(() => this.line === line && (this.step(1), this.playOn()), STEP_MILLISECONDS);
  }

  step(by) {
    const { origin, steps, at, lead } = this.line;
    this.play(origin, steps, at + by, ...lead);
  }

  leaveLine() {
    this.line = null;
    fill(this.note);
    this.draw();
  }

  // A line's moves, each of which shows its position. The first `skipped` are played, but not listed.
  moves(origin, steps, skipped = 0, current = 0, lead = []) {
    const show = (index) => () => this.play(origin, steps, index + 1, ...lead);
    const className = ([usi], index) => `step${usi === "pass" ? " pass" : ""}${index + 1 === current ? " current" : ""}`;
    return el("span", "line", ...steps.map((step, index) => button(className(step, index), show(index), step[1])).slice(skipped));
  }

  // Lets the reader play one of `moves`, which are in USI notation.
  offer(moves, onMove) {
    const early = this.offered?.early ?? [];
    this.offered = { moves, onMove };
    this.draw();
    for (const place of early) this.pick(place);
  }

  // Lets the reader begin a move before `offer` has said which are legal.
  expectOffer() {
    this.offered = { moves: [], early: [] };
    this.draw();
  }

  // `answers` has an entry for every legal move. `onAnswer` is told whether each try is right.
  ask(answers, prompt, onAnswer = () => {}) {
    Object.assign(this, { line: null, selected: null, quiz: { answers, prompt, onAnswer } });
    fill(this.note, el("p", "", prompt));
    this.offer(Object.keys(answers), (usi) => this.answer(usi));
    this.reveal();
  }

  // The moves of the selected piece.
  choices() {
    if (!this.offered || !this.selected) return [];
    const from = this.selected.length === 1 ? this.selected.toUpperCase() + "*" : this.selected;
    return this.offered.moves.filter((usi) => usi.startsWith(from));
  }

  pick(place) {
    if (!this.offered || this.line) return;
    if (this.offered.early && this.selected) return this.offered.early.push(place);
    const { position } = this.view;
    const moves = this.choices().filter((usi) => usi.slice(2, 4) === place).sort().reverse();
    fill(this.promotion);
    if (moves.length === 1) return this.offered.onMove(moves[0]);
    if (moves.length === 2) return this.askPromotion(moves);
    const piece = place.length === 1 ? place : position.squares[place];
    this.selected = piece && isBlack(piece) === position.black && place !== this.selected ? place : null;
    this.glimpse = null;
    this.draw();
  }

  // The question stands on the board, beside the square and never under the finger that picked it.
  askPromotion(moves) {
    const names = [t("Promote", "成る"), t("Do not promote", "不成")];
    const hadFocus = document.activeElement === this.board.root;
    const choose = (usi) => () => (fill(this.promotion), this.offered.onMove(usi), hadFocus && this.board.root.focus());
    this.board.draw({ ...this.currentView(), targets: [moves[0].slice(2, 4)] });
    const [, y] = this.board.centre(moves[0].slice(2, 4));
    this.promotion.style.top = `${((y + (y < HEIGHT / 2 ? 64 : -64)) / HEIGHT) * 100}%`;
    fill(this.promotion, ...moves.map((usi, index) => button("choice", choose(usi), names[index])));
    if (hadFocus) this.promotion.firstChild.focus();
  }

  answer(usi) {
    const { answers, prompt, onAnswer } = this.quiz;
    const { right, text, basis, steps } = answers[usi];
    const again = !right && button("choice again", () => this.ask(answers, prompt, onAnswer), t("Try again", "もう一度"));
    if (right) [this.quiz, this.offered] = [null, null];
    onAnswer(right);
    this.play(this.view.position, steps, 1, el("p", right ? "right" : "wrong", right ? "○ " : "× ", text, " ", badge(basis), again));
  }
}
