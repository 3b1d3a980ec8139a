// The parts of a report: headings, text, tables, links and boards.

// The figure that the keys move: the last one touched, or else the first.
let activeFigure = null;

class Figure {
  // `onAnswer` is told whether each try at its quiz is right. Giving up is a wrong try. `extras` stand below the board.
  constructor({ sfen, caption, flipped, handicap, lines, marks, arrow, mistake, note, quiz }, onAnswer = () => {}, extras = []) {
    const sides = handicap ? data.handicap_sides : data.sides;
    const viewer = new Viewer(sides, () => this.markLine());
    const position = parseSfen(sfen);
    const view = { position, marks: Object.fromEntries(marks), arrows: [[arrow, "better"], [mistake, "played"]].filter(([usi]) => usi) };
    Object.assign(this, { viewer, position, lines });
    this.rows = lines.map(({ title, steps, shared = 0, result }) => el("p", "", title && el("b", "", title + " "),
      viewer.moves(position, steps, shared), result && el("span", "result", " " + result)));
    const controls = lines.length > 0 && el("div", "controls",
      ...[["start", "|◀", -Infinity, t("Start of the line", "手順の最初へ")], ["back", "◀", -1, t("Back", "戻る")],
        ["forward", "▶", 1, t("Forward", "進む")], ["end", "▶|", Infinity, t("End of the line", "手順の最後へ")]]
        .map(([name, text, by, title]) => Object.assign(button(name, () => this.step(by), text), { title, ariaLabel: title })));
    const listed = el("div", "lines", note && el("div", "", note), ...this.rows);
    const setAsking = (isAsking) => {
      for (const node of [controls, listed].filter(Boolean)) node.hidden = isAsking;
      giveUp.hidden = !isAsking;
    };
    const giveUp = button("choice give-up", () => (viewer.show(view), setAsking(false), onAnswer(false), this.step(1)), t("Show the answer", "答えを見る"));
    this.root = el("figure", "", caption && el("figcaption", "", caption), el("div", "stage", viewer.frame, controls, viewer.note, el("div", "actions", giveUp, ...extras)), listed);
    for (const event of ["pointerdown", "focusin"]) this.root.addEventListener(event, () => (activeFigure = this));
    activeFigure ??= this;
    viewer.board.flipped = flipped;
    viewer.show(view);
    setAsking(Boolean(quiz));
    const side = sides[position.black ? 0 : 1];
    if (quiz) viewer.ask(quiz, t(`${side} to move. Find the best move.`, `${side}の手番です。次の一手は？`), (right) => (right && setAsking(false), onAnswer(right)));
  }

  step(by) {
    if (this.viewer.line) this.viewer.step(by);
    else if (this.lines.length > 0 && !this.viewer.quiz) this.viewer.play(this.position, this.lines[0].steps, by);
  }

  // Sets the line that is playing apart, in the list and under the board.
  markLine() {
    const { line, note } = this.viewer;
    const playing = this.lines.findIndex(({ steps }) => steps === line?.steps);
    this.rows.forEach((row, index) => {
      row.classList.toggle("playing", index === playing);
      row.querySelectorAll(".step").forEach((step, at) => step.classList.toggle("current", index === playing && this.lines[index].shared + at + 1 === line.at));
    });
    if (this.lines[playing]?.title && !note.querySelector("b")) note.prepend(el("b", "", this.lines[playing].title + " "));
  }
}

function block({ heading, text, code, table, linked, boards, drills, link }) {
  const row = (tag) => (cells) => el("tr", "", ...cells.map((cell) => el(tag, /^[\d.%+×–-]+$/.test(cell) ? "number" : "", ...(typeof cell === "string" ? unbroken(cell) : [cell]))));
  if (table) return el("div", "scroll", el("table", "", row("th")(table.head), ...table.rows.map(row("td"))));
  const anchor = (to) => Object.assign(el("a", "", to.text), { href: to.href });
  if (linked) return block({ table: { head: linked.head, rows: linked.rows.map(([first, rest]) => [anchor(first.link), ...rest]) } });
  if (drills) return savedDrills(drills);
  if (boards) return el("div", "boards", ...boards.map((diagram) => new Figure(diagram).root));
  if (link) return el("p", "", anchor(link));
  return heading ? el("h2", "", heading) : code ? el("pre", "", code) : el("p", "", ...unbroken(text));
}
