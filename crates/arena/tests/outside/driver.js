// Uses the pages in a frame as wide as a phone, which a headless window cannot be, and posts what it saw.
const seen = (window.seen = { errors: [], faults: [], games: {}, addresses: {} });
let view, page;
const all = (selector) => [...page.querySelectorAll(selector)];
const one = (selector) => page.querySelector(selector);
const press = (key) => page.dispatchEvent(new view.KeyboardEvent("keydown", { key }));
const textOf = (link) => decodeURIComponent(link.href.slice(link.href.indexOf(",") + 1));
const where = () => `${one("#game-title").textContent.split(":")[0]}, ${one("#position").textContent.split(" of")[0]}`;

async function until(what, condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 2000) throw new Error(`gave up waiting until ${what}`);
    await new Promise((done) => setTimeout(done, 10));
  }
}

// Waits for the page that `act` brings into the frame.
async function load(frame, act) {
  await new Promise((done) => act(Object.assign(frame, { onload: done })));
  // Until the event is over, a browser takes a move to another page for a redirection.
  await new Promise((done) => setTimeout(done, 0));
  [view, page] = [frame.contentWindow, frame.contentDocument];
}

async function open(src) {
  await load(Object.assign(document.createElement("iframe"), { width: 360, height: 700, src }), (frame) => document.body.replaceChildren(frame));
  inspect();
}

// Notes whatever is clipped, too small to read or too small to tap.
function inspect() {
  const fault = (what, element) => seen.faults.push(`${view.location.pathname}: ${what}: ${element.outerHTML.slice(0, 120)}`);
  const shown = (selector) => all(selector).filter((element) => element.getBoundingClientRect().width > 0);
  for (const box of shown("html, dialog, .scroll:not(#cross *)")) if (box.scrollWidth > box.clientWidth + 1) fault("too wide", box);
  for (const cell of all("td")) if (cell.textContent && !cell.getBoundingClientRect().width) fault("a lost column", cell);
  for (const target of shown("button, select, summary, input, a")) {
    const { width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < 39.5) fault("a small target", target);
  }
  for (const text of shown("figure text, #graph text")) {
    const [inner, outer] = [text, text.closest("svg")].map((it) => it.getBoundingClientRect());
    if (inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1) fault("clipped", text);
    if (parseFloat(view.getComputedStyle(text).fontSize) * text.closest("svg").getScreenCTM().a < 10) fault("small text", text);
  }
}

function choose(filters) {
  for (const select of all("#games select")) select.value = filters[select.name] ?? "";
  one("#games select").dispatchEvent(new view.Event("change"));
  return all("#games tbody td:first-child").map((cell) => cell.textContent);
}

function useList() {
  seen.hacked = window.hacked ?? 0;
  seen.loads = all("[src], link:not([href^='data:'])").length + view.performance.getEntriesByType("resource").length;
  seen.names = all("#games tbody .name").map((cell) => cell.textContent);
  view.HTMLAnchorElement.prototype.click = function () {
    const svg = new DOMParser().parseFromString(textOf(this), "image/svg+xml").documentElement;
    seen.saved = { file: this.download, root: svg.querySelector("parsererror") ? "broken" : svg.tagName, has_key: svg.textContent.includes("95% intervals") };
  };
  one("#ratings .save").click();
  seen.lost_by_a = choose({ player: "a", result: "lost" });
  seen.a_against_b = choose({ player: "b", opponent: "a" }).length;
  seen.void = choose({ result: "void" }).length;
  choose({});
  const byMoves = all("#games th button").find((button) => button.textContent === "Moves");
  byMoves.click();
  byMoves.click();
  seen.sorted = all("#games tbody td:nth-last-child(2)").map((cell) => Number(cell.textContent));
  one("#games th button").click();
}

async function useViewer() {
  one("#games tbody tr").click();
  seen.addresses.opened = view.location.hash;
  inspect();
  seen.graph_lines = all("#graph path[class^=stroke]").length;
  seen.steps = ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowLeft", "PageDown", "PageUp", "Home"].map((key) => {
    press(key);
    return Number(one("#position").textContent.match(/\d+/)[0]);
  });
  press("PageDown");
  await until("the address has the move", () => view.location.hash === "#game-0/10");
  // A drag gives far more positions than a browser takes changes of address.
  for (let step = 0; step < 400; step++) {
    one("#step").value = 8 + (step % 2);
    one("#step").dispatchEvent(new view.Event("input"));
  }
  press("ArrowLeft");
  press("ArrowLeft");
  await until("the address has the end of a drag", () => view.location.hash === "#game-0/7");
  for (const _ of all("#games tbody tr")) {
    press("End");
    const stones = ["black", "white"].map((color) => all(`#board .${color}`).map((stone) => stone.dataset.at));
    seen.games[one("#game-title").textContent.match(/\d+/)[0]] = { stones, sgf: textOf(one("#game-file")) };
    press("ArrowDown");
  }
  view.history.back();
  await until("Back closes the viewer", () => !one("#viewer").open);
  seen.addresses.after_back = view.location.hash;
  view.location.hash = "#game-10000000/2";
  // A busy browser tells of the closing only now.
  one("#viewer").dispatchEvent(new view.Event("close"));
  await until("a link opens it", () => one("#viewer").open);
  seen.opinions = one("#position").textContent.match(/as \w+ saw it/g);
  view.location.hash = "#game-1";
  await until("a second link changes the game", () => where() === "Game 1, Move 0");
  one("#close").click();
  await until("closing clears the address", () => view.location.hash === "");
  seen.addresses.after_close = [view.location.hash, one("#viewer").open];
}

async function leaveAndReturn() {
  choose({ player: "a", result: "lost" });
  await until("the history has the filters", () => view.history.state.list.filters.includes("lost"));
  await load(view.frameElement, () => view.location.assign("/both.html"));
  await load(view.frameElement, () => view.history.back());
  view.HTMLAnchorElement.prototype.click = () => {};
  const saved = new Promise((done) => (view.URL.createObjectURL = (blob) => done(blob.text())));
  one("#games [name=save]").click();
  seen.returned = {
    filters: all("#games select").map((select) => select.value),
    listed: all("#games tbody td:first-child").map((cell) => cell.textContent),
    saved: (await saved).match(/(?<=GN\[game )\d+/g),
  };
}

async function useAll() {
  await open("run/report.html");
  useList();
  await useViewer();
  await leaveAndReturn();
  await open("run/report.html#game-1/3");
  seen.addresses.linked = where();
  view.history.back();
  await until("Back closes a game that a link opened", () => !one("#viewer").open && view.location.hash === "");
  await open("run/report.html#game-77");
  seen.addresses.missing = one("#missing").hidden ? null : one("#missing").textContent;
  await open("both.html#game-2-5/1");
  seen.addresses.of_two_runs = where();
  await open("league/report.html");
  await open("tuned/report.html");
  await open("rungs/report.html");
  all("#games th button").find((button) => button.textContent === "Black").click();
  const unique = (selector) => [...new Set(all(selector).map((it) => it.textContent))];
  seen.rungs = [unique("[name=player] option").slice(1), unique("#games tbody td:nth-child(2)")];
  await open("stones/report.html");
  await open("review/review.html");
  view.location.hash = one("#mistakes a").hash;
  await until("the move is shown", () => one("#viewer").open);
  one("#better").click();
  inspect();
  seen.review = { address: view.location.hash, advice: one("#advice").textContent, numbered: all("#board [class^=on-]").length };
  press("End");
  Object.assign(seen.review, { at_the_end: one("#advice").textContent, bottom: one(".steps").getBoundingClientRect().bottom });
  await open("suite/suite.html");
  seen.suite = { stones: all(".board [data-at]").length, numbered: all(".board [class^=on-]").map((it) => it.textContent), marked: all(".better").length };
}

useAll()
  .catch((error) => seen.errors.push(`${error}\n${error.stack}`))
  .then(() => fetch("seen", { method: "POST", body: JSON.stringify(seen) }));
