// The address follows the viewer: `#game-12/37` is game 12 after move 37. Opening a game is one step of
// the history, so Back closes it.
let canGoBack = false;
// The address of what the viewer shows, or null once the address itself has closed it.
let shownAt = null;

// Previews in mail and chat programs forbid this, and the viewer must work there too.
function setAddress(hash, how = "replaceState") {
  try {
    history[how](null, "", location.href.split("#")[0] + hash);
    return true;
  } catch {
    return false;
  }
}

function noteAddress() {
  setAddress(`#game-${shown.game.key}${shown.move ? `/${shown.move}` : ""}`);
  shownAt = location.hash;
}

function visit(game) {
  canGoBack = setAddress(`#game-${game.key}`, "pushState");
  openViewer(game, 0);
}

function followAddress() {
  const [, key, move] = location.hash.match(/^#game-([^/]*)(?:\/(\d+))?/) ?? [];
  const game = games.find((game) => game.key === key);
  $("missing").hidden = key === undefined || game !== undefined;
  $("missing").textContent = `This page has no game ${key}.`;
  if (game) return openViewer(game, Number(move ?? 0));
  canGoBack = false;
  shownAt = null;
  $("viewer").close();
  if (key !== undefined) $("missing").scrollIntoView();
}

// This event comes late, so the reader may have gone on to another address, which must stand.
$("viewer").onclose = () => {
  if ($("viewer").open || location.hash !== shownAt) return;
  if (canGoBack) history.back();
  else setAddress("");
  canGoBack = false;
};
window.onhashchange = (event) => {
  canGoBack ||= !event.oldURL.includes("#game-");
  followAddress();
};
followAddress();
