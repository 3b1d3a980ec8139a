// Sentences on a board: pointing at one marks its squares, and its line plays out.

const percent = (rate) => (rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100) + "%";
const squaresOf = (sentences) => sentences.flatMap(({ squares }) => squares);

// While the mouse, the focus or a finger is on `node`, the viewer shows `view` with `squares` marked.
function pointing(viewer, node, view, squares) {
  if (squares.length === 0) return node;
  const point = () => viewer.point({ ...view, pointed: squares });
  const release = () => viewer.point(null);
  node.tabIndex = 0;
  node.classList.add("pointing");
  node.addEventListener("focusin", point);
  node.addEventListener("focusout", release);
  // A finger leaves as soon as it is lifted, so its mark lasts as long as the focus that its tap gives.
  // A mouse that merely rests where a sentence appears does not point at it.
  node.addEventListener("pointermove", ({ pointerType }) => pointerType === "mouse" && viewer.glimpse?.pointed !== squares && point());
  node.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && release());
  node.onclick = () => (node.focus({ preventScroll: true }), point(), viewer.reveal());
  return node;
}

// A sentence about the position of `view`.
function sentenceOn(viewer, view, { text, basis, visits, steps, squares }) {
  const play = (event) => {
    event.stopPropagation();
    viewer.play(view.position, steps, 1);
    viewer.playOn();
  };
  const node = el("p", "sentence", badge(basis, visits), " ", ...unbroken(text), " ", steps.length > 0 && button("link", play, t("Replay ▶", "再生 ▶")));
  return pointing(viewer, node, view, squares);
}

// The key to the heat map's colours.
const heatLegend = () => el("p", "legend", badge("network"), " − " + data.legend[1], el("span", "ramp"), data.legend[0] + " +");
