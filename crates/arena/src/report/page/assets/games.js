// The list of games. `#game-ID` in the address opens one, so a game can be linked to.
const PAGE = 20;
const data = JSON.parse($("data").textContent);
const games = data.games.map((game) => ({ ...game, black: data.names[game.black], white: data.names[game.white] }));
const varies = (key) => games.some((game) => game[key] !== games[0][key]);
// Results run from White's surest wins to Black's, with games that were not counted at the ends.
const lead = (game) => game.margin ?? { B: 1e6, W: -1e6 }[game.result[0]] ?? 0;
const columns = [
  { key: "id", title: "Game" },
  { key: "black", title: "Black", style: "name" },
  { key: "white", title: "White", style: "name" },
  ...(varies("handicap") ? [{ key: "handicap", title: "Stones", style: "minor" }] : []),
  ...(varies("komi") ? [{ key: "komi", title: "Komi", style: "minor" }] : []),
  { key: "result", title: "Result", order: lead },
  { key: "length", title: "Moves", style: "minor" },
];
const list = { column: columns[0], sign: 1, rows: PAGE, games };
const inList = (selector) => $("games").querySelector(selector);

function addElement(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// A spec may wrap after its punctuation, which keeps its numbers whole on a phone.
const wrappable = (text) => text.match(/[^:=,]*[:=,]?/g).flatMap((part) => [part, document.createElement("wbr")]);

function drawList() {
  const words = inList("input").value.toLowerCase().split(/\s+/);
  const matches = (game) => words.every((word) => `${game.black} ${game.white} ${game.result}`.toLowerCase().includes(word));
  const order = list.column.order ?? ((game) => game[list.column.key]);
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  list.games = games.filter(matches).sort((a, b) => list.sign * compare(order(a), order(b)) || a.id - b.id);
  for (const column of columns) {
    column.heading.ariaSort = column !== list.column ? null : list.sign > 0 ? "ascending" : "descending";
  }
  inList("tbody").replaceChildren();
  for (const game of list.games.slice(0, list.rows)) {
    const row = addElement(inList("tbody"), "tr", { onclick: (event) => event.target.href || show(game) });
    const winner = { B: "black", W: "white" }[game.result[0]];
    for (const { key, style = "" } of columns) {
      const cell = addElement(row, "td", { className: key === winner ? `${style} won` : style });
      if (key === "id") addElement(cell, "a", { href: `#game-${game.id}`, textContent: game.id });
      else cell.append(...wrappable(String(game[key])));
    }
  }
  inList(".more button").hidden = list.rows >= list.games.length;
  inList(".more span").textContent = `${Math.min(list.rows, list.games.length)} of ${list.games.length.toLocaleString("en")}`;
}

function setAddress(hash) {
  // Previews in mail and chat programs forbid this, and the viewer must work there too.
  try { history.replaceState(null, "", location.href.split("#")[0] + hash); } catch {}
}

function show(game) {
  setAddress(`#game-${game.id}`);
  openViewer(game);
}

function followAddress() {
  const game = games.find(({ id }) => location.hash === `#game-${id}`);
  if (game) openViewer(game);
}

if ($("games")) {
  for (const column of columns) {
    column.heading = addElement(inList("thead tr"), "th", { className: column.style ?? "" });
    addElement(column.heading, "button", { textContent: column.title }).onclick = () => {
      Object.assign(list, { column, sign: column === list.column ? -list.sign : 1 });
      drawList();
    };
  }
  inList("input").oninput = drawList;
  inList(".more button").onclick = () => {
    list.rows *= 5;
    drawList();
  };
  document.addEventListener("keydown", (event) => {
    const step = $("viewer").open && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = list.games[list.games.indexOf(shown.game) + step];
    if (next) show(next);
  });
  $("viewer").onclose = () => $("viewer").open || setAddress("");
  window.onhashchange = followAddress;
  drawList();
  followAddress();
}
