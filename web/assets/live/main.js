// The live board: its layout, its keys, and keeping up with the server.

const POLL_MILLISECONDS = 400;

// The serial number of the GUI's position that was shown last, if there is a GUI.
let followed = null;
const followBox = Object.assign(checkField("follow", t("Follow the GUI", "GUI に追従"), true), { hidden: true, onchange: () => (followed = null) });
const isFollowing = () => !followBox.hidden && followBox.read();

function settingsDialog() {
  const engines = selectField("engine", t("Engine", "使うエンジン"), data.engines.map((name, index) => [index, name]), engine);
  engines.onchange = () => ((engine = engines.read()), revisit(), reviewIfGame(), keepPlace());
  const language = selectField("language", t("Language", "言語"), [["ja", "日本語"], ["en", "English"]], t("en", "ja"));
  language.onchange = () => (location.search = `?lang=${language.read()}`);
  const keys = [["← →", t("Back and forward", "戻る・進む")], ["↑ ↓", t("Another variation", "別の変化")], ["Home End", t("Start and end", "最初・最後")],
    ["B", t("Play the best move", "最善手を指す")], ["Esc", t("Leave a line", "読み筋の再生をやめる")], ["U", t("Undo", "元に戻す")],
    ["F", t("Flip", "盤の反転")], ["H", t("Heat map", "駒の働き")], ["M", t("Move a piece with the arrow keys and Enter", "矢印キーと Enter で駒を動かす")]];
  openDialog(t("Settings", "設定"), engines, language, block({ table: { head: [t("Key", "キー"), ""], rows: keys } }));
}

function step(by) {
  if (viewer.line) viewer.step(by);
  else goTo(line[Math.max(0, Math.min(node.depth + by, line.length - 1))]);
}

function switchVariation(by) {
  const siblings = node.parent?.children ?? [node];
  goTo(siblings.at((siblings.indexOf(node) + by) % siblings.length));
}

// Makes the line that is playing a variation, as far as it has been played.
function keepLine() {
  const { origin, steps, at } = viewer.line;
  const from = sfenOf(origin) === sfenOf(node.position) ? node : node.parent;
  viewer.leaveLine();
  playSteps(steps.slice(0, at), from);
}

function backToMainLine() {
  const branchPoint = fork();
  line = mainLine();
  goTo(branchPoint);
}

function leave() {
  if (document.activeElement === viewer.board.root) viewer.board.root.blur();
  if (viewer.line) viewer.leaveLine();
}

const title = el("h1");
const where = el("span", "where");
const legend = heatLegend();
const heatButton = control("heat", t("Heat", "働き"), t("Heat map (H)", "駒の働き (H)"), toggleHeat);
const keepButton = button("choice keep", keepLine, t("Go on from here", "ここから検討"));
const lineButtons = el("div", "actions", button("choice leave", leave, t("Back", "元の局面へ")), keepButton);
const mainLineButton = button("choice to-main", backToMainLine, t("Back to the main line", "本譜に戻る"));
const saidColumn = el("div", "said", legend, gamePanel, analysisPanel, problemPanel, storyPart);

function keepPlace() {
  bookmark.write({ study: study.id, path: pathOf(node).join("_"), flip: viewer.board.flipped, engine: engine > 0 && engine });
}

listeners.drawn.push(() => {
  where.textContent = viewer.line ? t("Line", "読み筋") : !node.parent ? t("Start", "開始局面") : t(`Move ${study.first - 1 + node.depth}`, `${study.first - 1 + node.depth}手目`);
  heatButton.ariaPressed = heatShown;
  legend.hidden = !heatShown || Boolean(study.game);
  lineButtons.hidden = !viewer.line;
  keepButton.hidden = Boolean(study.game);
});

listeners.moved.push((signal) => {
  [gamePanel.hidden, analysisPanel.hidden, problemPanel.hidden] = [!study.game, Boolean(study.game), Boolean(study.game)];
  saidColumn.scrollTop = saidColumn.parentElement.scrollTop = 0;
  if (study.game) return takeTurn(signal);
  offerMoves(signal);
  analyse(signal);
});

listeners.changed.push(() => {
  const { names, result } = study.summary;
  document.title = `▲${names[0]} △${names[1]} - ${data.title}`;
  fill(title, `▲${names[0]} △${names[1]} `, mainLine().at(-1).ending && el("small", "", result));
  mainLineButton.hidden = isOnMainLine(node);
  keepPlace();
});

listeners.opened.push(() => {
  complaint.hidden = true;
  if (study.warnings.length > 0) complain(new Error(t("Passed over in the record, at line ", "棋譜の次の行は読み飛ばしました。行") + study.warnings.join("; ")));
});

const flip = () => (viewer.flip(), keepPlace());
document.body.classList.add("live");
document.body.append(connection, complaint,
  el("header", "", title, el("nav", "", followBox,
    ...[["games", t("Games", "棋譜"), libraryDialog], ["play", t("Play", "対局"), playDialog], ["practice", t("Drills", "練習"), practiceDialog],
      ["setup", t("Set up", "局面編集"), setupDialog],
      ["export", t("Export", "書き出し"), exportDialog], ["settings", t("Settings", "設定"), settingsDialog]].map(([id, text, open]) => control(id, text, text, () => open())))),
  el("main", "",
    el("div", "stage", viewer.frame, el("div", "controls",
      control("first", "|◀", t("Start (Home)", "最初へ (Home)"), () => step(-Infinity)),
      control("back", "◀", t("Back (←)", "戻る (←)"), () => step(-1)), where,
      control("forward", "▶", t("Forward (→)", "進む (→)"), () => step(1)),
      control("last", "▶|", t("End (End)", "最後へ (End)"), () => step(Infinity)),
      control("flip", t("Flip", "反転"), t("Flip (F)", "盤の反転 (F)"), flip), heatButton)),
    el("div", "beside", el("div", "playing-line", lineButtons, viewer.note),
      el("div", "columns", saidColumn, el("div", "record", reviewPanel, mainLineButton, movesPanel)))));

onKeys({
  ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => step(-Infinity), End: () => step(Infinity),
  ArrowUp: () => switchVariation(-1), ArrowDown: () => switchVariation(1), Escape: leave,
  b: () => !study.game && found.lines?.candidates[0] && playSteps(found.lines.candidates[0].steps.slice(0, 1)),
  f: flip, h: toggleHeat, u: undo, m: () => viewer.board.root.focus(),
});

async function poll() {
  const id = study.id;
  const state = await call("poll", { study: id, engine });
  followBox.hidden = state.followed === null;
  if (isFollowing() && state.followed !== followed && !study.game) {
    followed = state.followed;
    const { study: shown, path } = await call("follow");
    return openStudy(shown, path);
  }
  if (id !== study.id || unsent > 0) return;
  // Another tab has changed the study.
  if (state.revision > study.revision) {
    const view = await call("read", { study: id, tab });
    if (id === study.id && unsent === 0 && view.revision > study.revision) adopt(view);
  }
  if (id === study.id) setReview(state.review);
}

// The place before a reload; else the game that was named, or the list of several; else the last work.
async function openFirst() {
  const place = bookmark.read();
  viewer.board.flipped = place.has("flip");
  engine = data.engines[place.get("engine")] ? Number(place.get("engine")) : 0;
  const path = (place.get("path") ?? "").split("_").filter(Boolean);
  if (place.has("study") && (await openStudy(place.get("study"), path).then(() => true, complain))) return;
  const { games, studies } = await call("list");
  const last = studies.find((each) => each.study);
  if (games.length === 1) return openGame(0);
  await (games.length === 0 && last ? openStudy(last.study) : newBoard());
  if (games.length > 1) await libraryDialog();
}

async function run() {
  await openFirst().catch((error) => newBoard().then(() => complain(error)));
  for (;;) {
    await poll().catch(complain);
    await pause(POLL_MILLISECONDS);
  }
}

run();
