// What every script shares: the page's data, its language, and making elements.

const data = JSON.parse(document.getElementById("data").textContent);
const japanese = document.documentElement.lang === "ja";
// Translates: the argument that is in the page's language.
const t = (english, inJapanese) => (japanese ? inJapanese : english);

// Strings among the children become text, never markup.
function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, onclick, ...children) {
  return Object.assign(el("button", className, ...children), { type: "button", onclick });
}
