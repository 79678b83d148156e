// The boards of a suite's failures. There may be thousands, so each is drawn as it comes into view.
const scenes = JSON.parse($("data").textContent);
const boards = new Map([...document.querySelectorAll(".board")].map((svg, at) => [svg, scenes[at]]));

function drawScene(svg) {
  const { size, stones, last, played, marked } = boards.get(svg);
  const line = readMoves(played, size);
  // Nothing is captured, as the position matters more than the line.
  const position = { stones: layStones(stones, size), move: readMoves(last, size)[0] };
  const added = line.map((move) => (move.point === null || position.stones[move.point] ? { point: null } : ((position.stones[move.point] = move.color), move)));
  drawBoard(svg, size, position, { line: added, better: readMoves(marked, size).map(({ point }) => point) });
  watcher.unobserve(svg);
}

const watcher = new IntersectionObserver((seen) => seen.forEach((it) => it.isIntersecting && drawScene(it.target)), { rootMargin: "100%" });
[...boards.keys()].forEach((svg, at) => (at < 50 ? drawScene(svg) : watcher.observe(svg)));
