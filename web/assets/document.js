// A document: its title, and then its blocks.

document.body.append(el("main", "document", el("h1", "", data.title), ...data.blocks.map(block)));
