// The graph of Black's win rate through a game.

class Graph {
  // `onPick` is given the number of moves played at the point that is clicked.
  constructor(onPick) {
    this.root = svg("svg", { viewBox: "0 0 400 130", class: "graph", role: "img", "aria-label": t("Win rate", "勝率") });
    this.cursor = svg("path", { class: "cursor" });
    this.length = 1;
    this.root.onclick = ({ clientX }) => {
      const { left, width } = this.root.getBoundingClientRect();
      onPick(Math.max(0, Math.min(Math.round(((((clientX - left) / width) * 400 - 24) / 370) * this.length), this.length)));
    };
  }

  x(ply) {
    return 24 + (ply * 370) / this.length;
  }

  // A rate that is not known yet is null. Each of `dots` has a ply, a colour, and may be large.
  draw(rates, dots) {
    this.length = Math.max(1, rates.length - 1);
    const y = (ply) => 125 - rates[ply] * 120;
    const known = [...rates.keys()].filter((ply) => rates[ply] !== null);
    const curve = known.map((ply) => `${this.x(ply)} ${y(ply)}`).join("L");
    this.root.replaceChildren(
      svg("path", { d: "M24 5H394M24 65H394M24 125H394", class: "axis" }),
      ...[["▲", 13], ["50", 68], ["△", 124]].map(([text, height]) => svg("text", { x: 12, y: height, class: "coordinate" }, text)),
      ...(curve ? [svg("path", { d: `M${this.x(known[0])} 65L${curve}V65Z`, class: "area" }), svg("path", { d: `M${curve}`, class: "curve" })] : []),
      this.cursor,
      ...dots.map(({ ply, colour, large }) => svg("circle", { cx: this.x(ply), cy: y(ply), r: large ? 4 : 2.5, class: colour })));
  }

  setCursor(ply) {
    this.cursor.setAttribute("d", `M${this.x(ply)} 0v130`);
  }
}
