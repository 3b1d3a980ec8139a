import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { importKIF } from "tsshogi";
import { LAPTOP, PHONE, SIDEWAYS_PHONE, openPage } from "./browser.js";
import { folder, program, root } from "./program.js";

const GAME = join(root, "tests/game.kif");
const newFolder = () => mkdtempSync(join(folder, "board-"));

// Starts the program, and waits until it prints an address.
async function start(t, args, { data = newFolder(), input = "" } = {}) {
  const child = spawn(program, args, { env: { ...process.env, KANSOSEN_DATA: data }, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.kill("SIGKILL"));
  child.stdin.write(input);
  const lines = createInterface(child.stdout);
  const url = await new Promise((resolve, reject) => {
    lines.on("line", (line) => line.includes("http://") && resolve(line.split(" ").at(-1)));
    child.on("exit", () => reject(new Error("it exited without an address")));
  });
  return { child, url, data };
}

const serve = (t, args = [], options = {}) => start(t, ["board", "--no-open", "--lang=ja", "--option=Threads=1", "--option=USI_Hash=64", ...args], options);

async function visit(t, url, options = LAPTOP) {
  const board = await openPage(t, url, options, (asked) => asked.startsWith(url.split("?")[0]) || /^(blob|data):/.test(asked));
  await board.see(".move.current");
  return board;
}

const open = async (t, args, options) => visit(t, (await serve(t, args)).url, options);
const saved = (page) => page.waitForFunction(() => !draft && unsent === 0);

async function exported(page, title) {
  await page.click("#export");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: title }).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test("a move by click, by drag or by keys is judged, with its refutation", async (t) => {
  const { page, pick, drag, press, piece, see, text, assertOnScreen } = await open(t);
  await pick("7g", "7f");
  await drag("3c", "3d");
  await see(".move.current", "３四歩");
  await press("m", "ArrowDown", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter");
  assert.match(await page.locator("#" + (await page.locator(".board").getAttribute("aria-activedescendant"))).getAttribute("aria-label"), /8八 先手の角 選択中/);
  await press(...Array(3).fill(["ArrowUp", "ArrowRight"]).flat(), "Enter", "Escape");
  await see(".about-move .label", "悪手");
  assert.match(await text(".about-move .sentence"), /▲５五角は.*△同角/);
  await see(".about-position", "最善は△同角");
  await see(".balance", "玉の堅さ");
  assert.ok((await page.locator(".arrow.better, .arrow.other").count()) >= 1);

  await page.locator(".about-move .sentence").first().hover();
  await see(".pointed");
  await page.locator(".about-move .link").first().click();
  await see(".note .step.current", "△同角");
  await press("Home", "ArrowRight", "ArrowRight");
  assert.equal(await piece("5e"), "b");
  await page.click(".keep");
  await see(".move.current", "△同角");
  await press("h");
  await see(".warm");
  await assertOnScreen("#undo", "#comment", "#flip");

  await page.click("#games");
  await page.locator("dialog textarea").pressSequentially("7g7f");
  assert.equal(await page.inputValue("dialog textarea"), "7g7f");
  await press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
});

test("the board and its sentence are seen together on a phone, by touch and in English", async (t) => {
  const { url } = await serve(t);
  for (const screen of [PHONE, SIDEWAYS_PHONE]) {
    const { page, pick, see, assertOnScreen } = await visit(t, url + "?lang=en", { ...screen, colorScheme: "dark" });
    await pick("7g", "7f", "3c", "3d", "8h", "2b");
    await see(".promotion .choice");
    await assertOnScreen(".promotion .choice");
    await page.getByText("Promote", { exact: true }).tap();
    await see(".about-move", "The last move: Bx22+");
    await assertOnScreen(".board", ".score", ".about-move .sentence", "#forward", "#settings");
    await see(".board", "White to move");
  }
});

test("a game is reviewed while the board stays usable, and goes out as a page and a picture", async (t) => {
  const { page, pick, see, text } = await open(t, [GAME]);
  assert.match(await text("h1"), /<b>太郎<\/b>/);
  await pick("1g", "1f");
  await see(".move.variation.current", "１六歩");
  await see(".graph .curve");
  await page.locator(".moment", { hasText: "６八銀" }).click();
  await see(".story", "敗着は3手目▲６八銀");
  assert.equal(await page.locator("img").count(), 0);
  const review = await exported(page, "感想戦のページ");
  assert.ok(review.name.endsWith(".review.html") && review.bytes.includes("本譜の▲６八銀は"));
  assert.equal((await exported(page, "局面の画像")).bytes.subarray(1, 4).toString(), "PNG");
});

test("work survives a reload and a kill, is undone, and opens in ShogiHome", async (t) => {
  const original = join(newFolder(), "game.kif");
  copyFileSync(GAME, original);
  const server = await serve(t, [original]);
  const { page, pick, press, see } = await visit(t, server.url);
  await press("ArrowRight");
  await pick("8c", "8d");
  await page.fill("#comment", "居飛車で <b>\n変化：1手");
  await pick("1g", "1f");
  await saved(page);
  await press("u", "f");
  await see(".move.current", "８四歩");
  await page.reload();
  await see(".move.current", "８四歩");
  assert.ok(await page.evaluate(() => viewer.board.flipped));

  server.child.kill("SIGKILL");
  await see(".connection", "接続できません");
  const again = await visit(t, (await serve(t, [original], server)).url);
  await again.page.locator(".fork", { hasText: "８四歩" }).click();
  assert.equal(await again.page.inputValue("#comment"), "居飛車で <b>\n変化：1手");
  const { name, bytes } = await exported(again.page, "KIF");
  const record = importKIF(new TextDecoder(name.endsWith(".kifu") ? "utf-8" : "shift_jis").decode(bytes));
  const variation = record.first.next.next.branch;
  assert.deepEqual([variation.move.usi, variation.comment.trim(), variation.next], ["8c8d", "居飛車で <b>\n変化：1手", null]);
  assert.deepEqual(readFileSync(original), readFileSync(GAME));
});

test("two tabs add to one study, and a lost connection mends itself", async (t) => {
  const { url } = await serve(t, [GAME]);
  const [first, second] = [await visit(t, url), await visit(t, url)];
  await second.page.context().setOffline(true);
  await second.see(".connection");
  await second.page.fill("#comment", "second");
  await second.page.locator(".fork, .move").nth(1).click();
  await first.page.fill("#comment", "first");
  await first.pick("5g", "5f");
  await saved(first.page);
  await second.page.context().setOffline(false);
  await second.page.locator(".connection").waitFor({ state: "hidden" });
  await second.see(".fork", "５六歩");
  await first.press("Home");
  await first.page.waitForFunction(() => commentBox.value === "first\nsecond");
});

test("a folder is a list, and a record can be pasted or dropped", async (t) => {
  const games = newFolder();
  writeFileSync(join(games, "a.kifu"), "開始日時：2026/01/02\n先手：山田\n後手：佐藤\n1 ２六歩(27)\n2 投了\n");
  writeFileSync(join(games, "b.kifu"), "手合割：二枚落ち\n1 ６二銀(71)\n");
  symlinkSync(GAME, join(games, "outside.kif"));
  const { page, see } = await open(t, [games]);
  await see(".game-row", /山田.*佐藤.*1手で先手の勝ち.*2026\/01\/02/);
  assert.equal(await page.locator(".game-row").count(), 2);
  await page.locator(".game-row", { hasText: "二枚落ち" }).click();
  await see(".board", "上手 手番");
  const send = (kind, content) => page.evaluate(([type, text]) => {
    const transfer = new DataTransfer();
    if (type === "paste") transfer.setData("text", text);
    else transfer.items.add(new File([text], "game.csa"));
    document.body.dispatchEvent(type === "paste" ? new ClipboardEvent(type, { clipboardData: transfer, bubbles: true }) : new DragEvent(type, { dataTransfer: transfer, bubbles: true }));
  }, [kind, content]);
  await send("paste", "▲５八飛 △３四歩");
  await see(".move", "５八飛");
  await send("drop", "N+abc\nPI\n+\n+9796FU\n");
  await see("h1", "abc");
  await send("paste", "hello");
  await see(".complaint", "棋譜を読み込めません");
});

test("the coach stops a blunder, and the finished game is reviewed", async (t) => {
  const { page, pick, see, piece } = await open(t);
  await pick("7g", "7f", "3c", "3d");
  await see(".move.current", "３四歩");
  await page.click("#play");
  await page.selectOption("[name=start]", { label: "盤上の局面から" });
  await page.getByText("対局開始").click();
  await see(".play", "あなたの手番です");
  assert.equal(await page.locator(".arrow").count(), 0);
  await pick("8h", "5e");
  await see(".play .sentence", "△同角");
  await page.getByText("指し直す").click();
  await see(".play", "あなたの手番です");
  assert.equal(await piece("8h"), "B");
  await pick("2g", "2f");
  await see(".where", "4手目");
  await page.reload();
  page.once("dialog", (question) => question.accept());
  await page.getByRole("button", { name: "投了" }).click();
  await see("dialog", "4手で後手の勝ち");
  await page.getByText("感想戦をする").click();
  await see(".story", "後手の勝ち");
});

test("the engine gives a handicap, and moves first", async (t) => {
  const { page, see, piece } = await open(t);
  await page.click("#play");
  await page.selectOption("[name=start]", { label: "二枚落ち" });
  await page.selectOption("[name=level]", { label: "最強" });
  await page.getByText("対局開始").click();
  await see(".where", "1手目");
  assert.deepEqual([await piece("2b"), await piece("8b")], ["", ""]);
  await see(".board", "あなた 手番");
});

test("the sides can be tossed for", async (t) => {
  const { page, see } = await open(t);
  await page.evaluate(() => (Math.random = () => 0.9));
  await page.click("#play");
  await page.selectOption("[name=side]", { label: "振り駒" });
  await page.getByText("対局開始").click();
  await see(".play p", "レベル3: ▲");
});

test("a problem is set up, kept when closed, refused while impossible, and then solved, checked and scored", async (t) => {
  const { page, pick, drag, see } = await open(t);
  await page.click("#setup");
  await page.getByText("玉だけにする").click();
  await page.getByRole("button", { name: "先手の歩", exact: true }).click();
  await pick("5c", "5e");
  await page.keyboard.press("Escape");
  await page.click("#setup");
  await page.getByText("詰将棋にする").click();
  await see("dialog .wrong", "5筋に2枚あります（二歩）");
  await page.getByRole("button", { name: "先手の歩", exact: true }).click();
  await drag("5e", "white");
  await page.getByRole("button", { name: "先手の金", exact: true }).click();
  await pick("black");
  await page.getByText("この局面を検討").click();
  await see("dialog .wrong", "先手の玉がありません");
  await page.getByText("詰将棋にする").click();
  await see(".status", "まず自分で");
  for (const [question, answer] of [["解く", "まで1手詰"], ["余詰検討", "完全作"], ["採点", "点"]]) {
    await page.getByRole("button", { name: question, exact: true }).click();
    await see(".answer", answer);
    await page.click("dialog .close");
  }
});

test("the judge of the command line and the models are offered by name", async (t) => {
  const { page, see } = await open(t, ["--engine", program]);
  await see(".status", /^kansosen .*ノード/);
  await page.click("#settings");
  await page.selectOption("[name=engine]", { label: "embedded" });
  await see(".status", /^embedded .*ノード/);
});

test("the board follows a GUI, and shows that GUI's search", async (t) => {
  const input = "setoption name Commentary value ja\nsetoption name Board value serve\nisready\nposition startpos moves 7g7f\ngo infinite searchmoves 1c1d\n";
  const { child, url } = await start(t, [], { input });
  const { see } = await visit(t, url);
  await see(".candidate.rank0", "△１四歩");
  child.stdin.write("stop\nposition startpos moves 7g7f 3c3d 8h5e\ngo infinite\n");
  await see(".about-move", "▲５五角は");
});

test("only its own page may ask, within limits, and for no file", async (t) => {
  const { url, data } = await serve(t);
  const { hostname, port, pathname } = new URL(url);
  const status = async (path, headers = {}, body) => {
    const asked = request({ hostname, port, path, method: body ? "POST" : "GET", headers: { "Content-Type": "application/json", ...headers } });
    const [response] = await once(asked.on("error", () => {}).end(body), "response");
    return response.resume().statusCode;
  };
  mkdirSync(join(data, "other"));
  writeFileSync(join(data, "other", "x.json"), "{}");
  assert.equal(hostname, "127.0.0.1");
  assert.deepEqual([
    await status(pathname),
    await status("/"),
    await status(`/${"0".repeat(32)}/`),
    await status(pathname, { Host: `example.test:${port}` }),
    await status(pathname + "call", { Origin: "http://example.test" }, '{"call":"list"}'),
    await status(pathname + "call", { Origin: `http://localhost:${port}` }, '{"call":"list"}'),
    await status(pathname + "../other/x.json"),
    await status(pathname + "kif?study=../other/x"),
    await status(pathname + "call", {}, " ".repeat((1 << 20) + 1)),
    await status(pathname + "task", {}, '{"task":"analyse","study":"x","path":[],"engine":"/bin/sh"}'),
  ], [200, 403, 403, 403, 403, 200, 404, 400, 413, 422]);
});

test("a drill is practised on the coach's page and on the board, and prints with its answer overleaf", async (t) => {
  const [games, data] = [newFolder(), newFolder()];
  const game = { start: "4k4/9/4P4/9/9/9/4p4/9/4K4 b G2r2b3g4s4n4l16p 1", moves: "5i4i G*5h 4i3i R*3h 3i2i G*2h", players: ["山田", "<b>"] };
  writeFileSync(join(games, "a.jsonl"), JSON.stringify(game));
  execFileSync(program, ["coach", games, "--player=山田", "--lang=ja", "--nodes=10", "--option=USI_Hash=32"], { env: { ...process.env, KANSOSEN_DATA: data } });

  async function practise({ page, see }, reopen) {
    const pick = async (...places) => {
      for (const place of places) await page.locator(`.drills [data-place="${place}"]`).click();
    };
    await page.getByRole("button", { name: "始める" }).click();
    await pick("5i", "4i");
    await see(".drills .wrong");
    await page.click(".drills button.next");
    await pick("G", "5b");
    await see(".drills .right");
    await page.click(".drills button.next");
    await reopen();
    await see(".drills", "次は1日後");
  }

  const paper = await openPage(t, pathToFileURL(join(games, "山田.coach.html")).href, PHONE);
  await paper.see("main", "詰みを逃す");
  await practise(paper, () => paper.page.reload());
  await paper.page.evaluate(() => (window.print = () => {}));
  await paper.page.getByText("問題用紙を印刷").click();
  await paper.page.emulateMedia({ media: "print" });
  assert.match(await paper.text(".sheets .answers"), /第1問 ▲５二金/);
  assert.doesNotMatch(await paper.text(".sheets .questions"), /▲５二金/);
  assert.equal(await paper.page.locator("main").isVisible(), false);

  const board = await visit(t, (await serve(t, [], { data })).url);
  await board.page.click("#practice");
  await practise(board, () => board.press("Escape").then(() => board.page.click("#practice")));
});
