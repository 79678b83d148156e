// The fair game for two chosen members. A member is a rank in tenths, and the scale that it is on.
const { members, games } = JSON.parse(document.getElementById("data").textContent);
const section = document.getElementById("pair");
const choices = [...section.querySelectorAll("select")];

function show() {
  const [white, black] = choices.map((it) => it.selectedIndex).sort((one, other) => one - other);
  const [[strong, scale], [weak, otherScale]] = [members[white], members[black]];
  let said = `${choices[0].options[black].text} takes Black.`;
  if (scale !== otherScale) said = "No chain of games links these two.";
  if (white === black) said = "Choose two players.";
  document.getElementById("black").textContent = said;
  section.querySelectorAll("td").forEach((cell, board) => {
    cell.textContent = white === black || scale !== otherScale ? "" : (games[board][strong - weak] ?? "");
  });
}

choices[1].selectedIndex = Math.min(1, members.length - 1);
section.addEventListener("change", show);
section.hidden = false;
show();
