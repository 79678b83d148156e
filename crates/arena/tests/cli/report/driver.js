// Uses PAGE in a frame as wide as a phone, and writes what it saw into an <output> as JSON.
const seen = { errors: [], boards: {} };
const frame = Object.assign(document.createElement("iframe"), { width: 360, height: 700 });
const listen = "<script>onerror = (message) => top.seen.errors.push(message)<\/script>";
window.seen = seen;
frame.srcdoc = PAGE.replace("<head>", () => `<head>${listen}`);
frame.onload = () => {
  try {
    use(frame.contentWindow, frame.contentDocument);
  } catch (error) {
    seen.errors.push(error.stack);
  }
  const json = JSON.stringify(seen).replace(/[<>&]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`);
  document.body.replaceChildren(Object.assign(document.createElement("output"), { textContent: json }));
};
document.body.append(frame);

function use(view, page) {
  const all = (selector) => [...page.querySelectorAll(selector)];
  const one = (selector) => page.querySelector(selector);
  const press = (key) => page.dispatchEvent(new view.KeyboardEvent("keydown", { key }));
  const overflow = (element) => element.scrollWidth - element.clientWidth;

  seen.hacked = window.hacked ?? 0;
  seen.loads = all("[src], link:not([href^='data:'])").length + view.performance.getEntriesByType("resource").length;
  seen.names = all("#games tbody .name").map((cell) => cell.textContent);
  seen.widths = { page: overflow(page.documentElement) };
  const charts = all("figure svg").filter((svg) => svg.clientWidth > 0);
  seen.smallest_text = Math.min(...charts.map((svg) => svg.getScreenCTM().a * svg.getAttribute("font-size")));

  view.HTMLAnchorElement.prototype.click = function () {
    const svg = new DOMParser().parseFromString(decodeURIComponent(this.href.split(",")[1]), "image/svg+xml");
    seen.saved = { file: this.download, root: svg.documentElement.tagName, faults: svg.querySelectorAll("parsererror").length };
  };
  one("#ratings .save").click();

  one("#games tbody tr").click();
  seen.widths.viewer = overflow(one("#viewer"));
  seen.graph_lines = all("#graph path[class^=stroke]").length;
  seen.steps = ["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowLeft", "PageDown", "PageUp", "Home"].map((key) => {
    press(key);
    return Number(one("#position").textContent.match(/\d+/)[0]);
  });
  for (const _ of all("#games tbody tr")) {
    press("End");
    const stones = (color) => all(`#board .${color}`).map((stone) => stone.dataset.at);
    seen.boards[one("#game-title").textContent.match(/\d+/)[0]] = [stones("black"), stones("white")];
    press("ArrowDown");
  }
  one("#close").click();

  const byMoves = all("#games th button").find((button) => button.textContent === "Moves");
  byMoves.click();
  byMoves.click();
  seen.sorted = all("#games tbody td:last-child").map((cell) => Number(cell.textContent));
  one("#games input").value = "秀策";
  one("#games input").dispatchEvent(new view.Event("input"));
  seen.filtered = all("#games tbody tr").length;
}
