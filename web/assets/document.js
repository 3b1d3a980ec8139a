// A document: its title, and then its blocks.

document.body.append(el("main", "document", el("h1", "", data.title), ...data.blocks.map(block)));

const stepFigure = (by) => () => activeFigure?.step(by);
onKeys({ ArrowLeft: stepFigure(-1), ArrowRight: stepFigure(1) });
