// Picking places on a board: by click, by touch, by dragging, and by keyboard.
// A drag picks its two ends, one after the other. It works while the board has the class `asking`.

const MIN_DRAG_PIXELS = 6;
const CURSOR_KEYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function enablePointer(board, pick) {
  const { root } = board;
  const placeUnder = ({ clientX, clientY }) => {
    const cell = document.elementFromPoint(clientX, clientY)?.closest("[data-place]");
    return root.contains(cell) ? cell.dataset.place : null;
  };
  let drag = null;
  // The focus stays off the board, so that the arrow keys go on stepping through the game.
  root.onmousedown = (event) => (event.preventDefault(), document.activeElement?.blur());
  root.onpointerdown = (event) => {
    const place = placeUnder(event);
    if (!place || event.button !== 0) return;
    const wasSelected = board.view.selected === place;
    if (!wasSelected) pick(place);
    if (board.view.selected !== place) return;
    drag = { place, wasSelected, x: event.clientX, y: event.clientY };
    root.setPointerCapture(event.pointerId);
  };
  root.onpointermove = ({ clientX, clientY }) => {
    if (!drag || (!board.carried && Math.hypot(clientX - drag.x, clientY - drag.y) < MIN_DRAG_PIXELS)) return;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(root.getScreenCTM().inverse());
    board.carry({ place: drag.place, at: [x, y] });
  };
  root.onpointerup = (event) => {
    if (!drag) return;
    const [{ place, wasSelected }, target, wasCarried] = [drag, placeUnder(event), Boolean(board.carried)];
    root.onpointercancel();
    if (target && (target !== place || (wasSelected && !wasCarried))) pick(target);
  };
  root.onpointercancel = () => ((drag = null), board.carry(null));
  // A screen reader clicks without a pointer.
  root.onclick = ({ detail, target }) => detail === 0 && target.closest("[data-place]") && pick(target.closest("[data-place]").dataset.place);
}

function enableKeys(board, pick) {
  const { root } = board;
  let [row, column] = [7, 4];
  const place = () => board.rows()[row][Math.min(column, board.rows()[row].length - 1)];
  root.onfocus = () => board.setCursor(place());
  root.onblur = () => board.setCursor(null);
  root.onkeydown = (event) => {
    const move = CURSOR_KEYS[event.key];
    if (!root.classList.contains("asking") || !(move || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    event.stopPropagation();
    if (move) {
      row = Math.max(0, Math.min(row + move[0], 10));
      if (move[1]) column = Math.max(0, Math.min(column + move[1], board.rows()[row].length - 1));
    } else pick(place());
    if (document.activeElement === root) board.setCursor(place());
  };
}

function enablePicking(board, pick) {
  enablePointer(board, pick);
  enableKeys(board, pick);
}
