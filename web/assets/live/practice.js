// The drills that `kansosen coach` has made.

// Each result is sent after the one before it.
let practiceSaved = Promise.resolve();

async function practiceDialog(chosen = 0) {
  await practiceSaved;
  const { names, drills, schedules } = await call("drills", { chosen });
  const players = selectField("player", t("Player", "名前"), names.map((name, index) => [index, name]), chosen);
  players.onchange = () => practiceDialog(players.read());
  const how = [el("p", "", t("Drills are made from your own games. Run this, and they appear here:", "練習問題は自分の棋譜から作ります。次のコマンドを実行すると、ここに出ます。")),
    el("pre", "", t("kansosen coach FOLDER --player NAME", "kansosen coach 棋譜のフォルダー --player 名前"))];
  const save = (drill, schedule) => (practiceSaved = practiceSaved.then(() => call("practised", { drill, schedule })).catch(complain));
  openDialog(t("Drills", "練習問題"), names.length > 1 && players, ...(drills.length > 0 ? [drillPanel(drills, schedules, save)] : how));
}
