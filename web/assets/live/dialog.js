// Dialogs, and the fields in them.

function closeDialog() {
  document.querySelector("dialog")?.close();
}

// The focus leaves a dialog when the button that had it is replaced, so its keys are heard from the whole page.
document.addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (steps && !isTyping(event) && document.querySelector("dialog[open]")) activeFigure?.step(steps);
});

// Shows `children` over the page, in place of any other dialog.
function openDialog(title, ...children) {
  closeDialog();
  const close = button("choice close", closeDialog, t("Close", "閉じる"));
  const dialog = Object.assign(el("dialog", "", el("header", "", el("h2", "", title), close), el("div", "", ...children)), { ariaLabel: title });
  dialog.onclose = () => dialog.remove();
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && closeDialog());
  activeFigure = null;
  document.body.prepend(dialog);
  dialog.showModal();
  return dialog;
}

// `choices` are [value, text]. The chosen value is `read()`.
function selectField(name, label, choices, chosen) {
  const select = Object.assign(el("select", "", ...choices.map(([, text]) => el("option", "", text))), { name });
  select.selectedIndex = Math.max(0, choices.findIndex(([value]) => value === chosen));
  return Object.assign(el("label", "field", el("span", "", label), select), { read: () => choices[select.selectedIndex][0] });
}

function checkField(name, label, checked) {
  const box = Object.assign(el("input"), { type: "checkbox", name, checked });
  return Object.assign(el("label", "check", box, label), { read: () => box.checked });
}

// A place for the cause of a failure, and a wrapper for the actions that may fail.
function failureNote() {
  const note = Object.assign(el("p", "wrong"), { role: "alert" });
  const guarded = (action) => async () => {
    fill(note);
    await action().catch((error) => (fill(note, error.message), note.scrollIntoView({ block: "nearest" })));
  };
  return [note, guarded];
}
