// A board that plays out lines and takes answers. A step is [USI notation, the reader's notation].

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
    this.board = new Board(names, (place) => this.pick(place));
    this.note = el("div", "note");
    this.note.setAttribute("aria-live", "polite");
    Object.assign(this, { onChange, line: null, quiz: null });
  }

  // Shows a view of the game itself, which ends any line or quiz.
  show(view) {
    Object.assign(this, { view, line: null, quiz: null, selected: null, glimpse: null });
    this.note.replaceChildren();
    this.draw();
  }

  // Shows `glimpse` in place of the game's view, until it is called with null. A line or a quiz is left alone.
  point(glimpse) {
    const isBusy = this.line || this.quiz;
    this.glimpse = isBusy ? null : glimpse;
    if (!isBusy) this.board.draw(this.glimpse ?? this.view);
  }

  draw() {
    let view = this.glimpse ?? this.view;
    if (this.line) {
      const { origin, steps, at } = this.line;
      const position = steps.slice(0, at).reduce((now, [usi]) => afterMove(now, usi), origin);
      const next = steps[at]?.[0];
      const isAim = steps[at - 1]?.[0] === "pass";
      view = { position, arrows: next && next !== "pass" ? [[next, isAim ? "aim" : "next"]] : [] };
    } else if (this.quiz) {
      view = { position: this.view.position, selected: this.selected, targets: this.choices().map((usi) => usi.slice(2, 4)) };
    }
    this.board.root.classList.toggle("aside", Boolean(this.line));
    this.board.root.classList.toggle("asking", Boolean(this.quiz));
    this.board.draw(view);
    this.onChange();
  }

  flip() {
    this.board.flipped = !this.board.flipped;
    this.draw();
  }

  // Shows the position after `at` steps of a line. `lead` goes before the line's moves.
  play(origin, steps, at, ...lead) {
    this.line = { origin, steps, at: Math.max(0, Math.min(at, steps.length)), lead };
    this.note.replaceChildren(...lead, this.moves(origin, steps, [], this.line.at, lead));
    this.draw();
  }

  step(by) {
    const { origin, steps, at, lead } = this.line;
    this.play(origin, steps, at + by, ...lead);
  }

  // A line's moves, each of which shows its position. They come after the steps `before`.
  moves(origin, steps, before = [], current = 0, lead = []) {
    const show = (index) => () => {
      this.play(origin, [...before, ...steps], before.length + index + 1, ...lead);
      this.board.root.scrollIntoView({ block: "nearest" });
    };
    const className = ([usi], index) => `step${usi === "pass" ? " pass" : ""}${index + 1 === current ? " current" : ""}`;
    return el("span", "line", ...steps.map((step, index) => button(className(step, index), show(index), step[1])));
  }

  // `answers` has an entry for every legal move.
  ask(answers, prompt, onRight = () => {}) {
    Object.assign(this, { line: null, selected: null, quiz: { answers, prompt, onRight } });
    this.note.replaceChildren(el("p", "", prompt));
    this.draw();
  }

  choices() {
    const from = this.selected?.length === 1 ? this.selected.toUpperCase() + "*" : this.selected;
    return Object.keys(this.quiz.answers).filter((usi) => usi.startsWith(from));
  }

  pick(place) {
    if (!this.quiz || this.line) return;
    const { position } = this.view;
    const moves = this.choices().filter((usi) => usi.slice(2, 4) === place).sort().reverse();
    if (moves.length === 1) return this.answer(moves[0]);
    if (moves.length === 2) {
      const names = [t("Promote", "成る"), t("Do not promote", "成らない")];
      return this.note.replaceChildren(...moves.map((usi, index) => button("choice", () => this.answer(usi), names[index])));
    }
    const piece = place.length === 1 ? place : position.squares[place];
    this.selected = piece && isBlack(piece) === position.black && place !== this.selected ? place : null;
    this.note.replaceChildren(el("p", "", this.quiz.prompt));
    this.draw();
  }

  answer(usi) {
    const { answers, prompt, onRight } = this.quiz;
    const { right, text, basis, steps } = answers[usi];
    const again = !right && button("choice again", () => this.ask(answers, prompt, onRight), t("Try again", "もう一度"));
    if (right) this.quiz = null;
    this.play(this.view.position, steps, 1, el("p", right ? "right" : "wrong", right ? "○ " : "× ", text, " ", badge(basis), again));
    if (right) onRight();
  }
}
