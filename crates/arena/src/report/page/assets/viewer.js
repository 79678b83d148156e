// The dialog that steps through one game.
const shown = { game: null, positions: [], move: 0, line: [], depth: 0 };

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

// In a review, the first `depth` moves of the judge's line take the place of the move.
function goTo(wanted, depth = 0) {
  const { game, positions } = shown;
  const last = positions.length - 1;
  const number = (shown.move = $("step").value = Math.max(0, Math.min(last, Math.round(wanted))));
  const dead = number === last && !depth ? readMoves(game.record?.dead ?? "", game.size).map(({ point }) => point) : [];
  const [lead, cost, letters, remark = ""] = game.opinions?.[number] ?? [];
  const line = readMoves(letters ?? "", game.size);
  const played = line.slice(0, depth);
  const position = played.reduce((at, move) => afterMove(at, move, game.size), positions[depth ? number - 1 : number]);
  Object.assign(shown, { line, depth });
  drawBoard($("board"), game.size, position, { dead, line: played, better: depth ? [] : line.slice(0, 1).map(({ point }) => point) });
  $("black").textContent = `${game.black}, ${position.lost.white} captured`;
  $("white").textContent = `${game.white}, ${position.lost.black} captured`;
  $("position").textContent = game.record ? describeMove(lead) + (dead.length ? " Faint stones are dead." : "") : "The moves of this game are not in the page.";
  const verdict = line.length ? `It lost ${cost} ${data.unit}, and ${vertex(line[0].point, game.size)} was better. ` : "";
  $("advice").firstChild.textContent = depth ? describeLine(positions[number - 1]) : verdict + remark;
  $("better").style.visibility = line.length ? "" : "hidden";
  $("better").ariaPressed = String(depth > 0);
  $("better").textContent = depth ? "Back to game" : "Better line";
  drawGraph(shown);
  noteAddress();
}

// Steps through the better line while that is shown, and else through the game.
function step(moves) {
  if (shown.depth) goTo(shown.move, Math.max(0, Math.min(shown.line.length, shown.depth + moves)));
  else goTo(shown.move + moves);
}

function describeLine(start) {
  const { game, line, depth } = shown;
  const { color, point } = line[depth - 1];
  const lost = (moves) => line.slice(0, moves).reduce((at, move) => afterMove(at, move, game.size), start).lost[color === "black" ? "white" : "black"];
  const taken = lost(depth) - lost(depth - 1);
  return `${vertex(line[0].point, game.size)} was better. Step ${depth} of ${line.length}: ${color} ${vertex(point, game.size)}${taken ? `, which captures ${taken}` : ""}.`;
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
  step(STEPS[event.key]);
});
for (const button of document.querySelectorAll("[data-key]")) {
  button.onclick = () => step(STEPS[button.dataset.key]);
}
$("board").onclick = () => step(1);
$("step").oninput = () => goTo(Number($("step").value));
$("better").onclick = () => goTo(shown.move, shown.depth ? 0 : 1);
$("close").onclick = () => $("viewer").close();
$("graph").onpointerdown = $("graph").onpointermove = (event) => {
  if (event.type === "pointermove" && !event.buttons) return;
  const { x } = new DOMPoint(event.clientX, 0).matrixTransform($("graph").getScreenCTM().inverse());
  goTo(((x - GRAPH.left) / GRAPH.width) * (shown.positions.length - 1));
};
