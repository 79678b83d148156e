// The viewer's graph of win rates.
const GRAPH = { left: 50, top: 24, width: 260, height: 128 };

// Black's chance by move, as each of those who gave one saw it. Two players seldom agree.
function opinions(game, positions) {
  const all = pairs(game.record?.rates ?? "").flatMap((digits, index) => (digits === "--" ? [] : [[index + 1, Number(digits)]]));
  const of = (color) => all.filter(([number]) => positions[number]?.move.color === color);
  const sides = game.opinions ? [["the judge", all]] : [["Black", of("black")], ["White", of("white")]];
  return sides.map(([who, rates], side) => ({ who, rates, ink: ["main", "contrast"][side], offset: 125 * side })).filter(({ rates }) => rates.length);
}

function drawGraph({ game, positions, move }) {
  const { left, top, width, height } = GRAPH;
  const last = positions.length - 1;
  const x = (number) => (left + (width * number) / Math.max(last, 1)).toFixed(1);
  const y = (rate) => (top + height * (1 - rate / 100)).toFixed(1);
  const label = (x, y, anchor, style, text) => `<text x="${x}" y="${y}" text-anchor="${anchor}" class="${style}">${text}</text>`;
  let markup = label(left + width / 2, top + height + 30, "middle", "text", "Move");
  markup += `<g transform="rotate(-90)">${label(-top - height / 2, 13, "middle", "text", "Black's chance")}</g>`;
  for (const rate of [0, 50, 100]) {
    markup += `<path d="M${left} ${y(rate)}h${width}" class="grid"/>` + label(left - 5, +y(rate) + 4, "end", "faint", `${rate}%`);
  }
  for (const number of new Set([0, last >> 1, last])) markup += label(x(number), top + height + 15, "middle", "faint", number);
  for (const { who, ink, offset, rates } of opinions(game, positions)) {
    const own = rates.map(([number, rate]) => `${x(number)} ${y(rate)}`);
    markup += `<path d="M${own.join("L")}" class="stroke-${ink}" fill="none" stroke-width="1.8" stroke-linejoin="round"/>`;
    markup += label(left + offset, 12, "start", `fill-${ink}`, `— as ${who} saw it`);
  }
  $("graph").innerHTML = `${markup}<path d="M${x(move)} ${top}v${height}" class="axis"/>`;
}
