import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { LAPTOP, PHONE, SIDEWAYS_PHONE, openPage } from "./browser.js";
import { folder, kansosen, root } from "./program.js";

const [game] = kansosen(["review", join(root, "tests/game.kif"), "--out=.", "--nodes=100", "--lang=ja"]).games;
const open = (t, path, options) => openPage(t, pathToFileURL(resolve(folder, path)).href, options);

test("it opens on a turning point, whose lines play out", async (t) => {
  const { page, piece, text } = await open(t, game.page);
  await page.locator(".moment", { hasText: "６八銀" }).click();
  assert.doesNotMatch(await text("main"), /最善/, "it can be tried before its answer is seen");
  await page.click(".uncover");
  assert.match(await text(".panel"), /本譜の▲６八銀は/);
  assert.equal(await page.locator(".arrow.played, .arrow.better").count(), 2);
  await page.locator(".tree li", { has: page.locator(".tag.played") }).getByText("８八角成").click();
  assert.equal(await piece("8h"), "+b");
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual([await piece("8h"), await piece("6h")], ["B", "S"]);
  await page.getByText("本譜に戻る").click();
  assert.equal(await piece("7i"), "S");
});

test("the list of moves scrolls rather than squeezing its rows", async (t) => {
  const { page } = await open(t, game.page);
  const rowHeight = async () => (await page.locator(".move").first().boundingBox()).height;
  const before = await rowHeight();
  await page.locator(".moves").evaluate((list) => list.append(...Array.from({ length: 120 }, () => list.firstChild.cloneNode(true))));
  assert.ok(before > 16);
  assert.equal(await rowHeight(), before);
});

test("keys, buttons, the list and the graph move through the game", async (t) => {
  const { page, cell, piece, text } = await open(t, game.page);
  await page.keyboard.press("End");
  assert.deepEqual([await text(".where"), await piece("8i"), await piece("n")], ["8 / 8", "+b", "n"]);
  await page.click("#first");
  await page.click("#forward");
  assert.equal(await piece("7f"), "P");
  await page.locator(".move").nth(3).click();
  assert.equal(await piece("8h"), "+b");
  const { width } = await page.locator(".graph").boundingBox();
  await page.click(".graph", { position: { x: width - 4, y: 20 } });
  assert.equal(await text(".where"), "8 / 8");
  const before = await cell("1a").boundingBox();
  await page.click("#flip");
  assert.ok((await cell("1a").boundingBox()).y > before.y + 100);
  await page.click("#heat");
  assert.ok((await page.locator(".warm").count()) > 0 && (await page.locator(".legend").isVisible()));
});

test("moves show the record's numbers and times", async (t) => {
  const timed = await open(t, game.page);
  assert.equal(await timed.page.locator(".move").nth(2).locator(".time").innerText(), "0:03");
  const late = "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b3g4s4n4l17p 41 moves G*5b";
  const { page, text } = await open(t, kansosen(["review", "-", "--nodes=1", "--lang=ja"], late).games[0].page);
  await page.keyboard.press("End");
  assert.deepEqual([await text(".move small"), await text(".where")], ["41", "41 / 41"]);
});

test("the quiz hides the answer, and takes any good move", async (t) => {
  const { page, cell, text } = await open(t, game.page);
  await page.locator(".moment", { hasText: "６八銀" }).click();
  await page.click(".try");
  assert.ok(!(await page.locator(".panel").isVisible()) && (await page.locator(".arrow").count()) === 0);
  for (const place of ["7i", "6h"]) await cell(place).click();
  assert.match(await text(".wrong"), /△８八角成/);
  await page.click(".again");
  for (const place of ["8h", "2b"]) await cell(place).click();
  await page.getByText("成る", { exact: true }).click();
  assert.match(await text(".note p"), /▲２二角成/);
  const right = await page.evaluate(() => Object.entries(data.moves[2].quiz).filter(([, it]) => it.right).map(([move]) => move));
  assert.ok(right.length > 1 && right.includes("2g2f"), right.join());
  await page.keyboard.press("Escape");
  await page.click(".try");
  for (const place of ["2g", "2f"]) await cell(place).click();
  assert.match(await text(".right"), /正解/);
});

test("a record's text stays text, and a dark phone needs no sideways scrolling", async (t) => {
  const { page, text } = await open(t, game.page, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  await page.click("#first");
  assert.match(await text("h1"), /<b>太郎<\/b>/);
  assert.match(await text("blockquote"), /<img src=x/);
  assert.equal(await page.locator("img").count(), 0);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("a missed mate is a problem to solve, and a problem's solution plays out", async (t) => {
  const missed = JSON.stringify({ start: "4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b3g4s4n4l17p 1", moves: "5i4i", players: ["a", "b"] });
  const player = await open(t, kansosen(["review", "-", "--nodes=20", "--lang=en", "--player=a"], missed).player);
  for (const place of ["G", "5b"]) await player.cell(place).click();
  assert.match(await player.text(".right"), /G\*52 mates/);
  kansosen(["tsume", "score", "3sks3/9/4S4/9/9/B8/9/9/9 b S 1", "--html=problem.html"]);
  const problem = await open(t, "problem.html");
  await problem.page.click(".forward");
  assert.equal(await problem.piece("5b"), "+B");
});

test("the story leads to its moves, and a sentence points at its squares", async (t) => {
  const { page, text } = await open(t, game.page);
  assert.match(await text(".story"), /敗着は3手目▲６八銀です。/);
  await page.check("#answers");
  await page.keyboard.press("End");
  await page.click(".story .losing_move");
  assert.equal(await text(".where"), "2 / 8");
  assert.ok((await page.locator(".mentioned").count()) > 0 && (await page.locator(".pointed").count()) === 0);
  await page.locator(".panel .sentence", { hasText: "本譜の" }).hover();
  assert.ok((await page.locator(".pointed").count()) >= 2);
  await page.click(".try");
  assert.ok(!(await page.locator(".story").isVisible()), "the story would give the answer away");
});

test("on paper it is a handout, with a diagram for each turning point and for the end", async (t) => {
  const { page, text } = await open(t, game.page);
  await page.emulateMedia({ media: "print" });
  assert.match(await text(".handout"), /本譜の▲６八銀は[^]*最終図/);
  assert.equal(await page.locator(".handout .card").count(), (await page.locator(".moment").count()) + 1);
  assert.ok(!(await page.locator(".stage").isVisible()));
  await page.emulateMedia({ media: "screen" });
  await page.locator(".handout").waitFor({ state: "detached" });
});

test("a player sees the game from their own side", async (t) => {
  const record = JSON.stringify({ moves: "7g7f 3c3d", players: ["a", "b"] });
  for (const [player, isFlipped] of [["a", false], ["b", true]]) {
    const { cell } = await open(t, kansosen(["review", "-", "--nodes=1", `--out=${player}`, `--player=${player}`], record).games[0].page);
    const [far, near] = [await cell("5a").boundingBox(), await cell("5i").boundingBox()];
    assert.equal(far.y > near.y, isFlipped);
  }
});

test("whatever asks or answers is on the screen", async (t) => {
  for (const screen of [PHONE, SIDEWAYS_PHONE, LAPTOP]) {
    const { page, pick, assertOnScreen } = await open(t, game.page, screen);
    await page.locator(".moment", { hasText: "６八銀" }).click();
    await page.click(".try");
    await assertOnScreen(".board", ".note p", ".leave");
    await pick("8h", "2b");
    await assertOnScreen(".promotion .choice");
    await page.getByRole("button", { name: "不成", exact: true }).click();
    await assertOnScreen(".board", ".note p", ".leave");
  }
});

test("a piece is moved by dragging or by keys", async (t) => {
  const { page, drag, press, text } = await open(t, game.page);
  await page.locator(".moment", { hasText: "６八銀" }).click();
  await page.click(".try");
  await drag("7i", "6h");
  await page.click(".again");
  await press("m", "ArrowRight", "ArrowRight", "ArrowRight", "Enter", "ArrowUp", "Enter");
  assert.match(await text(".right"), /▲２六歩/);
});

test("a reload keeps the move and the flip, and keys keep to the line that is playing", async (t) => {
  const { page, press, text, piece } = await open(t, game.page);
  await press("Home", "ArrowRight", "f");
  await page.reload();
  assert.deepEqual([await text(".where"), await page.evaluate(() => viewer.board.flipped)], ["1 / 8", true]);
  await page.locator(".moment", { hasText: "６八銀" }).click();
  await page.click(".uncover");
  await page.locator(".tree li", { has: page.locator(".tag.played") }).getByText("８八角成").click();
  await press("End", "h", "Home");
  assert.deepEqual([await text(".where"), await piece("7i")], ["変化", "S"]);
});

test("a problem's page shows which line is playing, and keeps to it", async (t) => {
  kansosen(["tsume", "check", "4k4/9/4G4/9/9/9/9/9/9 b 2G 1", "--solution=G*4b 5a6a G*6b", "--html=cooked.html", "--lang=ja"]);
  const { page, press, text } = await open(t, "cooked.html");
  const second = page.locator(".lines p").nth(1);
  await second.locator(".step").first().click();
  await page.click(".start");
  await press("ArrowRight");
  assert.deepEqual([await text(".playing"), await text(".note b")], [await second.innerText(), await second.locator("b").innerText()]);
  assert.equal(await text(".playing .current"), await second.locator(".step").first().innerText());
});

test("an English page names the handicap and the side to move in English", async (t) => {
  const [{ page: path }] = kansosen(["review", "-", "--nodes=1", "--lang=en", "--out=english"], "手合割：二枚落ち\n1 ６二銀(71)").games;
  const { page, text } = await open(t, path);
  assert.match(await text(".facts"), /^Two-piece handicap/);
  assert.match(await page.locator(".name.moving").textContent(), /White to move/);
});
