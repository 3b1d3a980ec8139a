// The board component: it draws a position with its marks, and reports the places that are picked.
// A place is a square ("7g") or a piece in hand (its SFEN letter).

const KANJI = {
  P: "歩", L: "香", N: "桂", S: "銀", G: "金", B: "角", R: "飛", K: "玉",
  "+P": "と", "+L": "杏", "+N": "圭", "+S": "全", "+B": "馬", "+R": "龍",
};
const CELL = 40;
const LEFT = 4;
const TOP = 64;

class Board {
  // `view` has a position, and may have arrows, heat, marks, selected and targets. Its `mentioned`
  // squares are those that the text beside it speaks of, and its `pointed` ones those of one sentence.
  constructor(names, onPick) {
    this.root = svg("svg", { viewBox: "0 0 384 474", class: "board", role: "img", "aria-label": t("Board", "盤面") });
    Object.assign(this, { names, onPick, flipped: false });
  }

  // The centre of a square, or of a piece in hand.
  centre(place, position) {
    if (place.length === 2) {
      const [column, row] = [9 - place[0], RANKS.indexOf(place[1])].map((n) => (this.flipped ? 8 - n : n));
      return [LEFT + (column + 0.5) * CELL, TOP + (row + 0.5) * CELL];
    }
    const slot = this.held(position, isBlack(place)).indexOf(place);
    return isBlack(place) !== this.flipped ? [346 - slot * 37, 451] : [22 + slot * 37, 23];
  }

  held(position, black) {
    return [...(black ? "RBGSNLP" : "rbgsnlp")].filter((letter) => position.hands[letter]);
  }

  piece(piece, [x, y]) {
    const kind = piece.toUpperCase();
    const turn = isBlack(piece) === this.flipped ? 180 : 0;
    const size = "PL".includes(kind.slice(-1)) ? 0.88 : "KRB".includes(kind.slice(-1)) ? 1 : 0.94;
    return svg("g", { transform: `translate(${x} ${y}) rotate(${turn}) scale(${size})`, class: kind[0] === "+" ? "piece promoted" : "piece" },
      svg("path", { d: "M0-18 12.5-13 16 17H-16L-12.5-13Z" }),
      svg("text", japanese ? { y: 10, "font-size": 22 } : { y: 5, "font-size": 18 }, KANJI[kind]),
      !japanese && svg("text", { y: 15, "font-size": 9, class: "letter" }, kind));
  }

  cell(place, piece, view) {
    const [x, y] = this.centre(place, view.position);
    const square = (className, extra = {}) =>
      svg("rect", { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL, class: className, ...extra });
    const heat = view.heat?.[place];
    const count = view.position.hands[place];
    const group = svg("g", { "data-place": place, "data-piece": piece || "" },
      square(place === view.selected ? "selected" : place === view.position.last ? "last" : "plain"),
      view.pointed?.includes(place) && square("pointed"),
      piece && this.piece(piece, [x, y]),
      (view.pointed ?? view.mentioned)?.includes(place) && square("mentioned", { rx: 4 }),
      heat && square(heat > 0 ? "warm" : "cool", { "fill-opacity": Math.abs(heat) * 0.007 }),
      Math.abs(heat) >= 40 && svg("text", { x: x - 13, y: y - 8, class: "sign" }, heat > 0 ? "+" : "−"),
      count > 1 && svg("text", { x: x + 14, y: y + 19, class: "count" }, String(count)),
      view.marks?.[place] && square("marked"),
      view.marks?.[place] && svg("text", { x: x - 13, y: y - 8, class: "sign" }, view.marks[place]),
      view.targets?.includes(place) && svg("circle", { cx: x, cy: y, r: 6, class: "target" }));
    group.onclick = () => this.onPick(place);
    return group;
  }

  arrow(usi, className, position) {
    const origin = usi[1] !== "*" ? usi.slice(0, 2) : position.black ? usi[0] : usi[0].toLowerCase();
    const [[x, y], [toX, toY]] = [origin, usi.slice(2, 4)].map((place) => this.centre(place, position));
    const length = Math.hypot(toX - x, toY - y) - 4;
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const d = `M11-3.5H${length - 15}V-10L${length} 0 ${length - 15} 10V3.5H11Z`;
    return svg("path", { d, class: `arrow ${className}`, transform: `translate(${x} ${y}) rotate(${degrees})` });
  }

  stand(black, view) {
    const near = black !== this.flipped;
    const room = Math.floor((340 - this.held(view.position, black).length * 37) / 13) - 1;
    const name = [...this.names[black ? 0 : 1]];
    const shown = (black ? "▲" : "△") + (name.length > room ? name.slice(0, room - 1).join("") + "…" : name.join(""));
    const moving = black === view.position.black ? " moving" : "";
    return [
      svg("rect", { x: LEFT, y: near ? 430 : 2, width: 360, height: 42, rx: 4, class: "stand" + moving }),
      svg("text", { x: near ? 11 : 357, y: near ? 456 : 28, "text-anchor": near ? "start" : "end", class: "name" + moving }, shown),
      ...this.held(view.position, black).map((letter) => this.cell(letter, letter, view)),
    ];
  }

  draw(view) {
    const parts = [svg("rect", { x: LEFT, y: TOP, width: 360, height: 360, class: "wood" })];
    for (let n = 0; n < 9; n++) {
      const [x, y] = this.centre(n + 1 + RANKS[n]);
      parts.push(
        svg("path", { d: `M${LEFT + n * CELL} ${TOP}v360M${LEFT} ${TOP + n * CELL}h360`, class: "grid" }),
        svg("text", { x, y: TOP - 5, class: "coordinate" }, String(n + 1)),
        svg("text", { x: 374, y: y + 4, class: "coordinate" }, t(String(n + 1), "一二三四五六七八九"[n])));
    }
    for (const x of [3, 6]) for (const y of [3, 6]) parts.push(svg("circle", { cx: LEFT + x * CELL, cy: TOP + y * CELL, r: 2.5 }));
    for (const file of "123456789") for (const rank of RANKS) parts.push(this.cell(file + rank, view.position.squares[file + rank], view));
    parts.push(...this.stand(true, view), ...this.stand(false, view));
    for (const [usi, className] of view.arrows || []) parts.push(this.arrow(usi, className, view.position));
    this.root.replaceChildren(...parts);
  }
}
