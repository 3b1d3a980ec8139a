// The parts of a report: headings, text, tables, links and boards.

function figure({ sfen, caption, flipped, handicap, lines, marks, arrow, quiz }) {
  const viewer = new Viewer(handicap ? data.handicap_sides : data.sides);
  const position = parseSfen(sfen);
  const view = { position, marks: Object.fromEntries(marks), arrows: arrow ? [[arrow, "better"]] : [] };
  const listed = el("div", "lines", ...lines.map(({ title, steps }) => el("p", "", title && el("b", "", title + " "), viewer.moves(position, steps))));
  const step = (by) => () => (viewer.line ? viewer.step(by) : viewer.play(position, lines[0].steps, by));
  const controls = lines.length > 0 && el("div", "controls",
    button("", () => viewer.show(view), "|◀"), button("back", step(-1), "◀"), button("forward", step(1), "▶"));
  const solution = el("div", "", controls, listed);
  const reveal = () => ([solution.hidden, giveUp.hidden] = [false, true]);
  const giveUp = button("choice", () => (viewer.show(view), reveal()), t("Show the answer", "答えを見る"));
  viewer.board.flipped = flipped;
  viewer.show(view);
  [solution.hidden, giveUp.hidden] = [Boolean(quiz), !quiz];
  if (quiz) viewer.ask(quiz, t("Find the first move.", "初手はどれでしょう。"), reveal);
  return el("figure", "", caption && el("figcaption", "", caption), viewer.board.root, solution, viewer.note, giveUp);
}

function block({ heading, text, code, table, boards, link }) {
  const row = (tag) => (cells) => el("tr", "", ...cells.map((cell) => el(tag, /^[\d.%+×–-]+$/.test(cell) ? "number" : "", cell)));
  if (table) return el("div", "scroll", el("table", "", row("th")(table.head), ...table.rows.map(row("td"))));
  if (boards) return el("div", "boards", ...boards.map(figure));
  if (link) return el("p", "", Object.assign(el("a", "", link.text), { href: link.href }));
  return heading ? el("h2", "", heading) : code ? el("pre", "", code) : el("p", "", text);
}
