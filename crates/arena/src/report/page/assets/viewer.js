// The dialog that steps through one game.
const $ = (id) => document.getElementById(id);
const GRAPH = { left: 50, top: 24, width: 260, height: 128 };
const shown = { game: null, positions: [], rates: [], move: 0 };

function openViewer(game) {
  const rates = pairs(game.record?.rates ?? "").map((digits) => (digits === "--" ? null : Number(digits)));
  Object.assign(shown, { game, positions: replay(game), rates: [null, ...rates] });
  const stones = game.handicap > 1 ? `, ${game.handicap} stones` : "";
  $("game-title").textContent = `Game ${game.id}: ${game.result}`;
  $("game-terms").textContent = `${game.size}x${game.size}, komi ${game.komi}${stones}. ${game.note}`;
  $("step").max = shown.positions.length - 1;
  $("graph").toggleAttribute("hidden", rates.length === 0);
  goTo(0);
  if (!$("viewer").open) $("viewer").showModal();
}

function goTo(wanted) {
  const { game, positions, rates } = shown;
  const last = positions.length - 1;
  const number = (shown.move = $("step").value = Math.max(0, Math.min(last, Math.round(wanted))));
  const { move, lost } = positions[number];
  const dead = number === last ? readMoves(game.record?.dead ?? "", game.size).map(({ point }) => point) : [];
  drawBoard($("board"), game.size, positions[number], dead);
  $("black").textContent = `${game.black}, ${lost.white} captured`;
  $("white").textContent = `${game.white}, ${lost.black} captured`;
  let words = `Move ${number} of ${last}`;
  if (move) words += `: ${move.color} ${vertex(move.point, game.size)}`;
  const rate = rates[number] ?? rates[number - 1];
  if (rate != null) words += `. Black's chance: ${rate}%`;
  if (dead.length) words += ". Faint stones are dead";
  $("position").textContent = game.record ? words : "The run folder has no SGF record of this game.";
  drawGraph();
}

// Each player's own estimate is a line of its own, since two players seldom agree.
function drawGraph() {
  const { positions, rates, move } = shown;
  const { left, top, width, height } = GRAPH;
  const last = positions.length - 1;
  const x = (number) => (left + (width * number) / Math.max(last, 1)).toFixed(1);
  const y = (rate) => (top + height * (1 - rate / 100)).toFixed(1);
  const label = (x, y, anchor, style, text) => `<text x="${x}" y="${y}" text-anchor="${anchor}" class="${style}">${text}</text>`;
  let markup = label(left + width / 2, top + height + 30, "middle", "text", "Move");
  markup += `<g transform="rotate(-90)">${label(-top - height / 2, 10, "middle", "text", "Black's chance")}</g>`;
  for (const rate of [0, 50, 100]) {
    markup += `<path d="M${left} ${y(rate)}h${width}" class="grid"/>` + label(left - 5, +y(rate) + 4, "end", "faint", `${rate}%`);
  }
  for (const number of new Set([0, last >> 1, last])) markup += label(x(number), top + height + 15, "middle", "faint", number);
  for (const [color, ink, offset] of [["black", "main", 0], ["white", "contrast", 120]]) {
    const own = rates.flatMap((rate, number) => (rate !== null && positions[number]?.move.color === color ? [`${x(number)} ${y(rate)}`] : []));
    if (!own.length) continue;
    markup += `<path d="M${own.join("L")}" class="stroke-${ink}" fill="none" stroke-width="1.8" stroke-linejoin="round"/>`;
    markup += label(left + offset, 12, "start", `fill-${ink}`, `— as ${color} saw it`);
  }
  $("graph").innerHTML = `${markup}<path d="M${x(move)} ${top}v${height}" class="axis"/>`;
}

const STEPS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

document.addEventListener("keydown", (event) => {
  if (!$("viewer").open || event.altKey || event.metaKey || !(event.key in STEPS)) return;
  event.preventDefault();
  goTo(shown.move + STEPS[event.key]);
});
for (const button of document.querySelectorAll("[data-key]")) {
  button.onclick = () => goTo(shown.move + STEPS[button.dataset.key]);
}
$("board").onclick = () => goTo(shown.move + 1);
$("step").oninput = () => goTo(Number($("step").value));
$("close").onclick = () => $("viewer").close();
$("graph").onpointerdown = $("graph").onpointermove = (event) => {
  if (event.type === "pointermove" && !event.buttons) return;
  const { x } = new DOMPoint(event.clientX, 0).matrixTransform($("graph").getScreenCTM().inverse());
  goTo(((x - GRAPH.left) / GRAPH.width) * (shown.positions.length - 1));
};
