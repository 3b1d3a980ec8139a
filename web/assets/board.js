// The board component: it draws a position with its marks.
// A place is a square ("7g"), a piece in hand (its SFEN letter), or a stand ("black" or "white").

const KANJI = {
  P: "歩", L: "香", N: "桂", S: "銀", G: "金", B: "角", R: "飛", K: "玉",
  "+P": "と", "+L": "杏", "+N": "圭", "+S": "全", "+B": "馬", "+R": "龍",
};
const ENGLISH = { P: "pawn", L: "lance", N: "knight", S: "silver", G: "gold", B: "bishop", R: "rook", K: "king" };
const [WIDTH, HEIGHT] = [384, 474];
const CELL = 40;
const LEFT = 4;
const TOP = 64;

let boardCount = 0;

class Board {
  // A view has a position, and may have arrows, a threat, heat, marks, selected and targets. Its `mentioned`
  // squares are those that the text beside it speaks of, and its `pointed` ones those of one sentence.
  constructor(names) {
    this.root = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "board", role: "application" });
    Object.assign(this, { names, id: `board${++boardCount}`, flipped: false, cursor: null, carried: null, hand: svg("g", { class: "carried" }) });
  }

  // The places as they lie on the screen, row by row, with the stands above and below.
  rows() {
    const squares = [...RANKS].map((rank) => [..."987654321"].map((file) => file + rank));
    const rows = this.flipped ? squares.reverse().map((row) => row.reverse()) : squares;
    const stand = (black) => [...this.held(this.view.position, black), black ? "black" : "white"];
    return [stand(this.flipped), ...rows, stand(!this.flipped).reverse()];
  }

  // Marks the place that the keyboard is on.
  setCursor(place) {
    this.cursor = place;
    this.root.setAttribute("aria-activedescendant", place ? `${this.id}-${place}` : "");
    this.draw(this.view);
  }

  // Draws the piece of `carried.place` at `carried.at`, under the pointer. Null puts it down.
  carry(carried) {
    const piece = carried && (carried.place.length === 1 ? carried.place : this.view.position.squares[carried.place]);
    this.carried = carried;
    fill(this.hand, piece && this.piece(piece, carried.at));
  }

  pieceName(piece) {
    const [side, kind] = [isBlack(piece) ? 0 : 1, piece.toUpperCase()];
    return t(`${["Black", "White"][side]} ${kind[0] === "+" ? "promoted " : ""}${ENGLISH[kind.slice(-1)]}`, ["先手の", "後手の"][side] + KANJI[kind]);
  }

  // What a screen reader says of a place.
  label(place, piece, view) {
    if (place.length === 1) return t(`${this.pieceName(piece)}, ${view.position.hands[place]} in hand`, `持駒 ${this.pieceName(piece)} ${view.position.hands[place]}枚`);
    const rank = RANKS.indexOf(place[1]);
    const state = place === view.selected ? t(", selected", " 選択中") : view.targets?.includes(place) ? t(", can move here", " 移動できます") : "";
    return `${place[0]}${t(rank + 1, "一二三四五六七八九"[rank])} ${piece ? this.pieceName(piece) : t("empty", "空き")}${state}`;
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
      svg("path", { d: "M-16 17H16L15.4 19H-15.4Z", class: "edge" }),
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
    return svg("g", { id: `${this.id}-${place}`, "data-place": place, "data-piece": piece || "", role: "button", "aria-label": this.label(place, piece, view) },
      square(place === view.selected ? "selected" : place === view.position.last ? "last" : "plain"),
      view.pointed?.includes(place) && square("pointed"),
      piece && this.piece(piece, [x, y]),
      (view.pointed ?? view.mentioned)?.includes(place) && square("mentioned", { rx: 4 }),
      heat && square(heat > 0 ? "warm" : "cool", { "fill-opacity": Math.abs(heat) * 0.007 }),
      Math.abs(heat) >= 40 && svg("text", { x: x - 13, y: y - 8, class: "sign" }, heat > 0 ? "+" : "−"),
      count > 1 && svg("text", { x: x + 14, y: y + 19, class: "count" }, String(count)),
      view.marks?.[place] && square("marked"),
      view.marks?.[place] && svg("text", { x: x - 13, y: y - 8, class: "sign" }, view.marks[place]),
      view.targets?.includes(place) && svg("circle", { cx: x, cy: y, r: 6, class: "target" }),
      place === this.cursor && square("focus"));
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
    const place = black ? "black" : "white";
    const turn = black === view.position.black ? t(" to move", " 手番") : "";
    const room = Math.max(2, Math.floor((340 - this.held(view.position, black).length * 37) / 13) - (turn ? 5 : 1));
    const name = [...this.names[black ? 0 : 1]];
    const shown = (black ? "▲" : "△") + (name.length > room ? name.slice(0, room - 1).join("") + "…" : name.join("")) + turn;
    const moving = turn ? " moving" : "";
    return [
      svg("rect", { x: LEFT, y: near ? 430 : 2, width: 360, height: 42, rx: 4, class: "stand" + moving + (place === this.cursor ? " focus" : ""),
        id: `${this.id}-${place}`, "data-place": place, role: "button", "aria-label": shown }),
      svg("text", { x: near ? 11 : 357, y: near ? 456 : 28, "text-anchor": near ? "start" : "end", class: "name" + moving }, shown),
      ...this.held(view.position, black).map((letter) => this.cell(letter, letter, view)),
    ];
  }

  draw(view) {
    this.view = view;
    const mover = this.names[view.position.black ? 0 : 1];
    this.root.setAttribute("aria-label", t(`Board. ${mover} to move`, `盤面 ${mover}の手番`));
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
    if (view.threat) parts.push(this.arrow(view.threat, "aim", afterMove(view.position, "pass")));
    this.root.replaceChildren(...parts, this.hand);
  }
}
