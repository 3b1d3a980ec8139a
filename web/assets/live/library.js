// Bringing a game: from the folder, from earlier work, or by pasting or dropping a record.

const MAX_RECORD_BYTES = 8 << 20;

async function bring(record) {
  if (record === "") throw new Error(t("Paste a record first.", "棋譜を貼り付けてください。"));
  if (new Blob([record]).size > MAX_RECORD_BYTES) throw new Error(t("A record may have up to 8 MiB.", "棋譜は8 MiBまでです。"));
  const { study: id } = await (await post("record", record)).json();
  if (!id) return libraryDialog();
  await openStudy(id);
  closeDialog();
}

const openGame = async (index) => openStudy((await call("open", { index })).study);
const newBoard = async () => openStudy((await call("set_up", { sfen: data.starts[0][1], is_problem: false })).study);

function gameRow({ error, summary }, detail, open, ...extra) {
  if (error) return el("li", "wrong", error);
  const { names, date, event, handicap, result } = summary;
  return el("li", "", button("game-row", open, el("b", "", `▲${names[0]} △${names[1]}`), el("span", "", result),
    el("small", "", [date, event, handicap, detail].filter(Boolean).join(" · "))), ...extra);
}

async function libraryDialog() {
  const { games, studies } = await call("list");
  const [note, guarded] = failureNote();
  const opening = (open) => guarded(() => open().then(closeDialog));
  const text = Object.assign(el("textarea"), { rows: 2, ariaLabel: t("Record", "棋譜"), placeholder: t("Paste a record here, or drop a file on the page", "ここに棋譜を貼り付けるか、ファイルをドロップ") });
  const file = Object.assign(el("input"), { type: "file", hidden: true, onchange: guarded(() => bring(file.files[0])) });
  const forget = (id) => guarded(async () => {
    if (!confirm(t("Delete this work for good?", "この検討を削除しますか？ 元に戻せません。"))) return;
    await call("delete", { study: id });
    if (id === study.id) await newBoard();
    await libraryDialog();
  });
  const changed = (seconds) => t("edited ", "更新 ") + new Date(seconds * 1000).toLocaleString(t("en-GB", "ja"), { dateStyle: "short", timeStyle: "short" });
  const gameRows = games.map((game, index) => gameRow(game, game.file, opening(() => openGame(index))));
  const studyRows = studies.map((each) => gameRow(each, changed(each.changed ?? 0), opening(() => openStudy(each.study)), button("link", forget(each.study), t("Delete", "削除"))));
  const filter = Object.assign(el("input"), { type: "search", placeholder: t("Filter by name or date", "名前や日付で絞り込む"), ariaLabel: t("Filter", "絞り込み") });
  filter.oninput = () => [...gameRows, ...studyRows].forEach((row) => (row.hidden = !row.textContent.toLowerCase().includes(filter.value.toLowerCase())));
  const list = (title, rows) => rows.length > 0 && el("section", "", el("h3", "", title), el("ul", "games", ...rows));
  openDialog(t("Games", "棋譜"), text, file,
    el("div", "actions", button("choice primary", guarded(() => bring(text.value)), t("Read it", "読み込む")),
      button("choice", () => file.click(), t("Choose a file", "ファイルを選ぶ")), button("choice", opening(newBoard), t("New board", "新規棋譜"))),
    note, games.length + studies.length > 8 && filter, list(t("Games", "棋譜の一覧"), gameRows), list(t("Your work", "これまでの検討"), studyRows));
}

document.addEventListener("paste", (event) => {
  const record = event.clipboardData.files[0] ?? event.clipboardData.getData("text");
  if (record && !event.target.closest?.("textarea, input")) bring(record);
});
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  closeDialog();
  bring(event.dataTransfer.files[0]);
});
