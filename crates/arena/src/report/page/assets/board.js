// Replaying a game, and drawing its board. A point is `row * size + column`, from the bottom left.
const $ = (id) => document.getElementById(id);
const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const pairs = (text) => text.match(/../g) ?? [];

// Reads the two-letter moves that games.rs writes. A pass has no point.
function readMoves(text, size) {
  return pairs(text).map((pair) => {
    const [column, row] = [...pair.toLowerCase()].map((letter) => letter.charCodeAt(0) - 97);
    return { color: pair[0] < "a" ? "white" : "black", point: row < size ? row * size + column : null };
  });
}

function neighbours(point, size) {
  const column = point % size;
  const next = [point - size, point + size, column > 0 ? point - 1 : -1, column < size - 1 ? point + 1 : -1];
  return next.filter((other) => other >= 0 && other < size * size);
}

// Takes the chain at `point` off the board if it has no liberty, and counts it as lost.
function removeIfCaptured(position, point, size) {
  const color = position.stones[point];
  const chain = new Set([point]);
  for (const stone of chain) {
    for (const other of neighbours(stone, size)) {
      if (!position.stones[other]) return;
      if (position.stones[other] === color) chain.add(other);
    }
  }
  for (const stone of chain) position.stones[stone] = null;
  position.lost[color] += chain.size;
}

function afterMove(before, move, size) {
  const position = { stones: [...before.stones], lost: { ...before.lost }, move };
  if (move.point === null) return position;
  position.stones[move.point] = move.color;
  for (const other of neighbours(move.point, size)) {
    const stone = position.stones[other];
    if (stone && stone !== move.color) removeIfCaptured(position, other, size);
  }
  removeIfCaptured(position, move.point, size);
  return position;
}

function layStones(letters, size) {
  const stones = Array(size * size).fill(null);
  for (const { color, point } of readMoves(letters, size)) stones[point] = color;
  return stones;
}

// The position before the first move, and after each. A reviewed record may set the board up anew.
function replay({ size, record }) {
  const positions = [{ stones: layStones(record?.stones ?? "", size), lost: { black: 0, white: 0 } }];
  for (const move of readMoves(record?.moves ?? "", size)) {
    const [position, setup] = [afterMove(positions.at(-1), move, size), record.setups?.[positions.length]];
    positions.push(setup === undefined ? position : { ...position, stones: layStones(setup, size) });
  }
  return positions;
}

const vertex = (point, size) => (point === null ? "pass" : COLUMNS[point % size] + (Math.floor(point / size) + 1));

function starPoints(size) {
  const [near, middle] = [size >= 13 ? 3 : 2, (size - 1) / 2];
  const lines = size < 8 ? [] : [near, size - 1 - near, ...(size >= 15 && size % 2 ? [middle] : [])];
  return [...lines.flatMap((x) => lines.map((y) => [x, y])), ...(size % 2 ? [[middle, middle]] : [])];
}

// `line` is a variation to number, and `better` the points to mark.
// Only numbers and fixed words go into this markup: never a player's name.
function drawBoard(svg, size, { stones, move }, { dead = [], line = [], better = [] }) {
  const last = size - 1;
  const at = (point) => `cx="${point % size}" cy="${last - Math.floor(point / size)}"`;
  let markup = "";
  for (let line = 0; line < size; line++) {
    markup += `<path d="M0 ${line}H${last}M${line} 0V${last}" stroke="#4a3714" stroke-width=".03"/>
      <text x="${line}" y="${last + 0.9}">${COLUMNS[line]}</text><text x="-.8" y="${line + 0.13}">${size - line}</text>`;
  }
  for (const [x, y] of starPoints(size)) markup += `<circle cx="${x}" cy="${y}" r=".09" fill="#4a3714"/>`;
  stones.forEach((color, point) => {
    if (!color) return;
    markup += `<circle class="${color}" data-at="${vertex(point, size)}" ${at(point)} r=".47" stroke="#222"
      stroke-width=".025" fill="${color === "black" ? "#17181a" : "#fbfbf8"}" opacity="${dead.includes(point) ? 0.4 : 1}"/>`;
  });
  for (const point of better.filter((point) => point !== null)) {
    markup += `<circle class="better" ${at(point)} r=".36" fill="#fff" fill-opacity="${stones[point] ? 0 : 0.5}" stroke="#0b63c5" stroke-width=".12"/>`;
  }
  for (const [point, step] of new Map(line.map(({ point }, index) => [point, index + 1]))) {
    if (stones[point]) markup += `<text class="on-${stones[point]}" x="${point % size}" y="${last - Math.floor(point / size) + 0.19}">${step}</text>`;
  }
  if (move && move.point !== null && !line.some(({ point }) => point === move.point)) markup += `<circle ${at(move.point)} r=".22" fill="none" stroke="#e0531f" stroke-width=".09"/>`;
  svg.setAttribute("viewBox", `-1.2 -.8 ${size + 1} ${size + 1}`);
  svg.innerHTML = markup;
}
