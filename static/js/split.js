// Draws the line of a split by hand over the photo.

const byHand = document.getElementById("by-hand");
const { how, at } = byHand.querySelector("form").elements;

function draw() {
  document.body.classList.toggle("by-hand", byHand.open);
  if (!at) return;
  const place = at.value / 100;
  const ends = how.value === "columns" ? { x1: place, x2: place, y1: 0, y2: 1 } : { x1: 0, x2: 1, y1: place, y2: place };
  for (const [name, value] of Object.entries(ends)) document.querySelector(".cut").setAttribute(name, value);
}

byHand.addEventListener("toggle", draw);
byHand.addEventListener("input", draw);
draw();
