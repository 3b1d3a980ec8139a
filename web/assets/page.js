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

// `text` in parts, so that no line ends in the middle of a move.
const unbroken = (text) => text.split(/([▲△](?:同|[１-９][一二三四五六七八九])成?[歩香桂銀金角飛玉と馬龍竜][右左直上引寄打]*(?:不成|成)?)/)
  .map((part, index) => (index % 2 ? el("span", "unbroken", part) : part));

// A button whose `title` says more than its text.
const control = (id, text, title, onclick) => Object.assign(button("", onclick, text), { id, title, ariaLabel: title });

// Replaces the children of `node`, leaving out those that are false or missing.
const fill = (node, ...children) => node.replaceChildren(...children.filter(Boolean));

// Scrolls `list`, and nothing around it, until `row` is in its middle.
const centreIn = (list, row) => (list.scrollTop = row ? row.offsetTop - (list.clientHeight - row.offsetHeight) / 2 : 0);

const isTyping = ({ target }) => target.closest?.("textarea, select, input:not([type=checkbox])");

// `actions` has a function for each key. They wait while the reader types, or has a dialog open.
function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key] || actions[event.key.toLowerCase()];
    const isBusy = isTyping(event) || document.querySelector("dialog[open]");
    if (!action || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

// What the browser keeps between visits. It may refuse, and then nothing is kept.
const kept = {
  get(name) {
    try {
      return JSON.parse(localStorage.getItem("kansosen:" + name));
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      localStorage.setItem("kansosen:" + name, JSON.stringify(value));
    } catch {
      // The page works without it.
    }
  },
};

// The part of the address after `#`, which a reload keeps.
const bookmark = {
  read: () => new URLSearchParams(location.hash.slice(1)),
  write: (fields) => history.replaceState(null, "", "#" + new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== false))),
};
