// The dialog that steps through one game.
const shown = { game: null, positions: [], move: 0 };

function openViewer(game, move) {
  Object.assign(shown, { game, positions: replay(game) });
  const stones = game.handicap > 1 ? `, ${game.handicap} stones` : "";
  $("game-title").textContent = `Game ${game.key}: ${game.result}`;
  $("game-terms").textContent = `${game.size}x${game.size}, komi ${game.komi}${stones}, ended by ${game.reason}. ${game.note ?? ""}`;
  $("step").max = shown.positions.length - 1;
  $("graph").toggleAttribute("hidden", !game.record?.rates);
  $("advice").hidden = !game.opinions;
  linkToGame($("game-file"), game);
  if (!$("viewer").open) $("viewer").showModal();
  goTo(move);
}

// In a review, `showsBetter` puts the judge's line in the place of the move.
function goTo(wanted, showsBetter = false) {
  const { game, positions } = shown;
  const last = positions.length - 1;
  const number = (shown.move = $("step").value = Math.max(0, Math.min(last, Math.round(wanted))));
  const { lost } = positions[number];
  const dead = number === last ? readMoves(game.record?.dead ?? "", game.size).map(({ point }) => point) : [];
  const [lead, cost, letters] = game.opinions?.[number] ?? [];
  const line = readMoves(letters ?? "", game.size);
  if (showsBetter) drawBoard($("board"), game.size, line.reduce((at, move) => afterMove(at, move, game.size), positions[number - 1]), { line });
  else drawBoard($("board"), game.size, positions[number], { dead, better: line[0]?.point });
  $("black").textContent = `${game.black}, ${lost.white} captured`;
  $("white").textContent = `${game.white}, ${lost.black} captured`;
  $("position").textContent = game.record ? describeMove(lead) + (dead.length ? " Faint stones are dead." : "") : "The moves of this game are not in the page.";
  $("advice").firstChild.textContent = line.length ? `It lost ${cost} ${data.unit}, and ${vertex(line[0].point, game.size)} was better.` : "";
  $("better").style.visibility = line.length ? "" : "hidden";
  $("better").ariaPressed = String(showsBetter);
  drawGraph(shown);
  noteAddress();
}

function describeMove(lead) {
  const { game, positions, move: number } = shown;
  const { move } = positions[number];
  const words = [`Move ${number} of ${positions.length - 1}${move ? `: ${move.color} ${vertex(move.point, game.size)}` : ""}.`];
  const views = opinions(game, positions).flatMap(({ who, rates }) => {
    const latest = rates.findLast(([at]) => at <= number && at >= number - 1);
    return latest ? [`${latest[1]}% as ${who} saw it`] : [];
  });
  if (views.length) words.push(`Black's chance: ${views.join(", ")}.`);
  if (lead != null) words.push(`${lead < 0 ? "White" : "Black"} leads by ${Math.abs(lead)}.`);
  return words.join(" ");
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
$("better").onclick = () => goTo(shown.move, $("better").ariaPressed !== "true");
$("close").onclick = () => $("viewer").close();
$("graph").onpointerdown = $("graph").onpointermove = (event) => {
  if (event.type === "pointermove" && !event.buttons) return;
  const { x } = new DOMPoint(event.clientX, 0).matrixTransform($("graph").getScreenCTM().inverse());
  goTo(((x - GRAPH.left) / GRAPH.width) * (shown.positions.length - 1));
};
