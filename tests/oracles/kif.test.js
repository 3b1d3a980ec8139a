import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { importKIF } from "tsshogi";
import { folder, kansosen, root } from "./program.js";

const inputs = {
  "a game with comments and a variation": readFileSync(join(root, "tests/game.kif")),
  "a handicap game": "手合割：二枚落ち\n△６二銀 ▲７六歩 △５四歩 ▲４六歩",
  "a game with a recapture": "▲７六歩 △３四歩 ▲２二角成 △同銀",
  "a diagram that ends in mate": "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b3g4s4n4l17p 41 moves G*5b",
};

for (const [name, input] of Object.entries(inputs)) {
  test(`ShogiHome's reader takes the review of ${name}`, () => {
    const [game] = kansosen(["review", "-", "--nodes=30", "--lang=ja"], input).games;
    const record = importKIF(new TextDecoder("shift_jis").decode(readFileSync(resolve(folder, game.kif))));
    assert.ok(!(record instanceof Error), record.message);
    const played = record.moves.filter((node) => node.move.usi);
    assert.deepEqual(played.map((node) => node.move.usi), game.moves.map((move) => move.move));
    assert.equal(record.initialPosition.sfen.split(" ", 3).join(" "), game.start.split(" ", 3).join(" "));
    played.forEach((node, index) => {
      const [, score] = node.comment.match(/^\*解析 .* 評価値 (\S+) /m);
      assert.doesNotMatch(node.comment, /読み筋 .同|勝ち:0手/);
      const rate = score.endsWith("詰") ? Number(score[0] === "+") : 1 / (1 + Math.exp(-score / 600));
      assert.ok(Math.abs(rate - game.moves[index].winrate_black) < 0.002, node.comment);
    });
  });
}
