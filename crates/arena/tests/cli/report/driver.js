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

async function open(src) {
  const frame = Object.assign(document.createElement("iframe"), { width: 360, height: 700, src });
  await new Promise((done) => document.body.replaceChildren(Object.assign(frame, { onload: done })));
  [view, page] = [frame.contentWindow, frame.contentDocument];
  inspect();
}

// Notes whatever is clipped, too small to read or too small to tap.
function inspect() {
  const fault = (what, element) => seen.faults.push(`${view.location.pathname}: ${what}: ${element.outerHTML.slice(0, 120)}`);
  const shown = (selector) => all(selector).filter((element) => element.getBoundingClientRect().width > 0);
  for (const box of shown("html, dialog, .scroll:not(#cross *)")) if (box.scrollWidth > box.clientWidth + 1) fault("too wide", box);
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
  seen.addresses.stepped = view.location.hash;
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
  one("#close").click();
  await until("closing clears the address", () => view.location.hash === "");
  seen.addresses.after_close = view.location.hash;
}

async function useAll() {
  await open("run/report.html");
  useList();
  await useViewer();
  await open("run/report.html#game-1/3");
  seen.addresses.linked = where();
  await open("run/report.html#game-77");
  seen.addresses.missing = one("#missing").hidden ? null : one("#missing").textContent;
  await open("both.html#game-2-5/1");
  seen.addresses.of_two_runs = where();
  await open("league/report.html");
  await open("stones/report.html");
  await open("review/review.html");
  view.location.hash = one("#mistakes a").hash;
  await until("the move is shown", () => one("#viewer").open);
  one("#better").click();
  inspect();
  seen.review = { address: view.location.hash, advice: one("#advice").textContent, numbered: all("#board [class^=on-]").length };
}

useAll()
  .catch((error) => seen.errors.push(`${error}\n${error.stack}`))
  .then(() => fetch("seen", { method: "POST", body: JSON.stringify(seen) }));
