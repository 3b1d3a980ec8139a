// Taking the work away: as KIF, as a review page, or as a picture.

const PICTURE_SCALE = 3;
const DRAWING_STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font-family", "font-size", "font-weight", "text-anchor", "paint-order", "mix-blend-mode"];

function save(blob, extension) {
  const name = study.summary.names.join("-").replace(/[^\p{L}\p{N}-]+/gu, "_").slice(0, 80);
  const link = Object.assign(el("a"), { href: URL.createObjectURL(blob), download: `${name}.${extension}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The server names the extension, since a KIF's says how it is encoded.
async function download(name) {
  saveComment();
  await changes;
  const response = await fetch(address(name, { study: study.id }));
  if (!response.ok) throw new Error(await response.text());
  save(await response.blob(), response.headers.get("Content-Disposition").match(/kansosen\.(.+)"/)[1]);
}

// The board as it stands, with its arrows and its heat map.
async function savePicture() {
  const { root } = viewer.board;
  const copy = root.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  root.querySelectorAll("*").forEach((part, index) => {
    const style = getComputedStyle(part);
    for (const name of DRAWING_STYLES) copies[index].style.setProperty(name, style.getPropertyValue(name));
  });
  const image = Object.assign(new Image(), { src: "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(copy)) });
  await image.decode();
  const canvas = Object.assign(el("canvas"), { width: WIDTH * PICTURE_SCALE, height: HEIGHT * PICTURE_SCALE });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: getComputedStyle(document.body).backgroundColor });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  save(await new Promise((resolve) => canvas.toBlob(resolve)), "png");
}

function exportDialog() {
  const [note, guarded] = failureNote();
  const choice = (title, detail, action) => el("li", "", button("game-row", guarded(() => action().then(closeDialog)), el("b", "", title), el("small", "", detail)));
  const reviewPage = () => (review ? download("review") : startReview().then(() => download("review")));
  openDialog(t("Export", "書き出し"), el("ul", "games",
    choice("KIF", t("With your variations and comments, for ShogiHome or ShogiGUI", "変化とコメントつき。ShogiHome や ShogiGUI で開けます"), () => download("kif")),
    choice(t("Review page", "感想戦のページ"), t("One HTML file, once the review is finished", "棋譜解析の結果を1つの HTML ファイルに"), reviewPage),
    choice(t("Picture", "局面の画像"), t("The board as it is now, as PNG", "いまの盤面を PNG に"), savePicture)), note,
  el("p", "hint", t("Your work is saved as you go. The file that you opened is never changed.", "検討は自動で保存されます。元の棋譜ファイルは変更しません。")));
}
