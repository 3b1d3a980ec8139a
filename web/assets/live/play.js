// A game against the engine. The study's `game` has its settings until it ends.

// An answer that comes sooner is hard to follow.
const MIN_REPLY_MILLISECONDS = 400;

const gameStatus = Object.assign(el("div"), { ariaLive: "polite" });
const gameButtons = el("div", "actions");
const gamePanel = el("section", "play", gameStatus, gameButtons);
// The path of the move with which the user has played on against the coach's advice.
let insisted = null;

const levelName = (level) => (level === 0 ? t("Full strength", "最強") : t(`Level ${level}`, `レベル${level}`));

function playDialog() {
  const last = kept.get("game") ?? { level: 3, user_is_black: true, opening: "any", coach: true };
  const hints = { 1: t(" (beginner)", "（入門）") };
  const fields = {
    level: selectField("level", t("Strength", "強さ"), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0].map((level) => [level, levelName(level) + (hints[level] ?? "")]), last.level),
    user_is_black: selectField("side", t("You play", "あなたの手番"), [[true, t("Black", "先手（下手）")], [false, t("White (who gives any handicap)", "後手（上手）")], [null, t("Toss for it", "振り駒")]], last.user_is_black),
    opening: selectField("opening", t("Opponent's opening", "相手の戦型"), [["any", t("Any", "おまかせ")], ["static", t("Static Rook", "居飛車")], ["ranging", t("Ranging Rook", "振り飛車")]], last.opening),
    coach: checkField("coach", t("Stop me when I blunder", "悪手を指したら止めて教える"), last.coach),
  };
  const starts = data.starts.map(([name, sfen]) => [sfen, name]);
  const start = selectField("start", t("Position", "手合割"), [starts[0], [null, t("The position on the board", "盤上の局面から")], ...starts.slice(1)]);
  const [note, guarded] = failureNote();
  const begin = async () => {
    const game = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.read()]));
    const from = start.read() ? { ...(await call("set_up", { sfen: start.read(), is_problem: false })), path: [] } : here();
    kept.set("game", game);
    game.user_is_black ??= Math.random() < 0.5;
    await openStudy((await call("play", { ...from, game })).study);
    closeDialog();
  };
  openDialog(t("Play the engine", "対局"), fields.level, fields.user_is_black, start, fields.opening, fields.coach, note, button("choice primary", guarded(begin), t("Start the game", "対局開始")));
}

async function finishGame(how) {
  await edit("finish", { how }, mainLine().at(-1));
  reviewIfGame();
  if (mainLine().at(-1).ending !== "中断") openDialog(t("The game is over", "終局"), el("p", "result", study.summary.result), button("choice primary", closeDialog, t("Go over it", "感想戦をする")));
}

const isUsersTurn = (each) => each.position.black === study.game.user_is_black;

function takeBack() {
  const last = mainLine().findLast((each) => each.parent && isUsersTurn(each.parent));
  if (last) removeMove(last);
}

function showGame(status, ...buttons) {
  fill(gameStatus, ...status);
  fill(gameButtons, ...buttons);
}

const usualButtons = () => [
  button("choice", takeBack, t("Take back", "待った")),
  button("choice", () => finishGame("stop"), t("Stop and review", "中断して検討")),
];

async function usersTurn(signal) {
  const status = [el("h2", "", t("Your move", "あなたの手番です")), node.step && el("p", "", `${levelName(study.game.level)}: ${node.step[1]}`)];
  const buttons = [...usualButtons(), button("choice", () => confirm(t("Resign?", "投了しますか？")) && finishGame("resign"), t("Resign", "投了"))];
  showGame(status, ...buttons);
  const rules = await offerMoves(signal);
  if (rules.moves.length === 0) return finishGame("stop");
  if (rules.can_declare) showGame(status, ...buttons, button("choice primary", () => finishGame("declare"), t("Declare a win", "入玉宣言")));
}

// Returns whether the coach has stopped the game.
async function coach(signal) {
  let verdict = null;
  await runTask({ task: "coach", ...here() }, signal, (finding) => (verdict = finding.verdict));
  if (!verdict) return false;
  // The better move is withheld, so that the user can look for it.
  const [why, ...better] = verdict.sentences;
  const hint = el("details", "", el("summary", "", t("What is better?", "最善手を見る")), ...verdictNodes({ ...verdict, sentences: better }).slice(1));
  const choices = el("div", "actions", button("choice primary", takeBack, t("Take it back", "指し直す")),
    button("choice", () => ((insisted = String(pathOf(node))), revisit()), t("Play on", "このまま続ける")));
  const [heading, reason] = verdictNodes({ ...verdict, sentences: [why] });
  showGame([heading, choices, reason, better.length > 0 && hint]);
  return true;
}

async function enginesTurn(signal) {
  showGame([el("h2", "", t("Thinking…", "考えています…"))], ...usualButtons());
  const [rules] = await Promise.all([call("rules", here()), changes]);
  signal.throwIfAborted();
  if (rules.moves.length === 0) return finishGame("stop");
  const earliest = pause(MIN_REPLY_MILLISECONDS);
  if (study.game.coach && insisted !== String(pathOf(node)) && (await coach(signal))) return;
  let reply = null;
  await runTask({ task: "reply", ...here() }, signal, (finding) => (reply = finding));
  await earliest;
  signal.throwIfAborted();
  if (reply.finish) finishGame(reply.finish);
  else playSteps([rules.moves.find(([usi]) => usi === reply.move)]);
}

function takeTurn(signal) {
  if (node !== mainLine().at(-1)) {
    return showGame([], button("choice primary", () => goTo(mainLine().at(-1)), t("Back to the game", "対局に戻る")),
      button("choice", () => removeMove(node.children[0]), t("Play again from here", "ここから指し直す")));
  }
  return isUsersTurn(node) ? usersTurn(signal) : enginesTurn(signal);
}
