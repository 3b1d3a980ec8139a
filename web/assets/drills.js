// Drills, one at a time. One that is solved comes back after ever longer gaps, and one that is failed at once.

const GAPS_IN_DAYS = [1, 3, 7, 14, 30, 90];
const DRILLS_PER_SHEET = 6;

const today = () => Math.floor((Date.now() / 60_000 - new Date().getTimezoneOffset()) / 1440);
// A drill is known by its position, so its practice outlasts the page that it came on.
const drillId = ({ sfen }) => sfen.split(" ").slice(0, 3).join(" ");

function nextSchedule(old, wasRight) {
  if (!wasRight) return { streak: 0, due: today() };
  // Practice before the day changes nothing.
  if (old?.due > today()) return old;
  const streak = Math.min((old?.streak ?? 0) + 1, GAPS_IN_DAYS.length);
  return { streak, due: today() + GAPS_IN_DAYS[streak - 1] };
}

// Two pages for every six drills: the questions, and overleaf the answers.
function sheets(drills) {
  const question = (drill, number) => {
    const board = Object.assign(new Board(drill.handicap ? data.handicap_sides : data.sides), { flipped: drill.flipped });
    board.draw({ position: parseSfen(drill.sfen) });
    return el("div", "", el("b", "", t(`No. ${number}`, `第${number}問`)), board.root);
  };
  const answer = ({ quiz, lines, note, caption }, number) => {
    const others = Object.values(quiz).filter(({ right, steps }) => right && steps[0][0] !== lines[0].steps[0][0]).map(({ steps }) => steps[0][1]);
    return el("div", "", el("h3", "", t(`No. ${number}: `, `第${number}問 `) + lines[0].steps.map(([, text]) => text).join(" ")),
      others.length > 0 && el("p", "", t("Also right: ", "これも正解：") + others.join(" ")), el("p", "", note), el("small", "", caption));
  };
  const pages = [];
  for (let first = 0; first < drills.length; first += DRILLS_PER_SHEET) {
    const page = (className, heading, part) => el("section", className, el("h2", "", heading), ...drills.slice(first, first + DRILLS_PER_SHEET).map((drill, index) => part(drill, first + index + 1)));
    pages.push(page("questions", t("Find the best move", "次の一手"), question), page("answers", t("Answers", "解答"), answer));
  }
  return el("div", "sheets", ...pages);
}

function printSheets(drills) {
  document.querySelector(".sheets")?.remove();
  const printed = sheets(drills);
  document.body.append(printed);
  window.addEventListener("afterprint", () => printed.remove(), { once: true });
  window.print();
}

// `schedules` has each practised drill's by its id, and `save` is given each new one.
function drillPanel(drills, schedules, save) {
  const panel = el("div", "drills");
  const isDue = (drill) => (schedules[drillId(drill)]?.due ?? 0) <= today();
  const print = button("choice", () => printSheets(drills), t("Print as a sheet", "問題用紙を印刷"));

  function showStart() {
    const due = drills.filter(isDue);
    const wait = Math.min(...drills.map((drill) => (schedules[drillId(drill)]?.due ?? 0) - today()));
    const status = due.length > 0 ? t(`${due.length} of ${drills.length} are due today.`, `${drills.length}問のうち、今日は${due.length}問です。`)
      : t(`Done for today. Days until the next is due: ${wait}.`, `今日の分は終わりました。次は${wait}日後です。`);
    fill(panel, el("p", "", status), el("div", "actions",
      button("choice primary", () => ask(due.length > 0 ? due : drills), due.length > 0 ? t("Start", "始める") : t("Practise anyway", "もう一度解く")), print));
  }

  // Only the first try counts. A failed drill comes again at the end.
  function ask([drill, ...rest]) {
    if (!drill) return showStart();
    let wasRight = null;
    const next = button("choice next", () => ask(wasRight === false ? [...rest, drill] : rest), t("Next", "次へ"));
    activeFigure = new Figure(drill, (right) => {
      if (wasRight !== null) return;
      wasRight = right;
      const id = drillId(drill);
      save(id, (schedules[id] = nextSchedule(schedules[id], right)));
    }, [next, el("small", "", t(`${rest.length} more`, `残り${rest.length}問`))]);
    fill(panel, el("div", "boards", activeFigure.root));
    activeFigure.viewer.reveal();
  }

  showStart();
  return panel;
}

// In a saved page, the browser keeps the practice.
function savedDrills(drills) {
  const stored = () => kept.get("practice-1") ?? {};
  return drillPanel(drills, stored(), (id, schedule) => kept.set("practice-1", { ...stored(), [id]: schedule }));
}
