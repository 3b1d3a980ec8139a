// Positions, and playing moves on them. It knows no rules: every move that it is given is legal.

const RANKS = "abcdefghi";
const isBlack = (piece) => piece === piece.toUpperCase();

// A position maps squares ("7g") to SFEN pieces, and SFEN letters to counts in hand.
function parseSfen(sfen) {
  const [rows, turn, hands] = sfen.split(" ");
  const position = { squares: {}, hands: {}, black: turn === "b", last: null };
  rows.split("/").forEach((row, rank) => {
    let file = 9;
    for (const token of row.match(/\d|\+?\D/g)) {
      if (/\d/.test(token)) file -= token;
      else position.squares[file-- + RANKS[rank]] = token;
    }
  });
  for (const [, count, letter] of hands.matchAll(/(\d*)([a-z])/gi)) position.hands[letter] = +count || 1;
  return position;
}

function afterMove(position, usi) {
  const next = { squares: { ...position.squares }, hands: { ...position.hands }, black: !position.black, last: null };
  if (usi === "pass") return next;
  const own = (letter) => (position.black ? letter.toUpperCase() : letter.toLowerCase());
  const [from, to] = [usi.slice(0, 2), usi.slice(2, 4)];
  const hold = (letter, change) => (next.hands[own(letter)] = (next.hands[own(letter)] || 0) + change);
  if (next.squares[to]) hold(next.squares[to].slice(-1), 1);
  if (from[1] === "*") hold(from[0], -1);
  next.squares[to] = from[1] === "*" ? own(from[0]) : (usi[4] || "") + next.squares[from];
  delete next.squares[from];
  next.last = to;
  return next;
}
