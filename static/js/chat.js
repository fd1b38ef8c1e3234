// Keeps the newest words in view, unless the reader has scrolled up. An unread staff reply comes first.

const page = document.documentElement;
const toEnd = () => window.scrollTo(0, page.scrollHeight);
let follows = true;

document.addEventListener("htmx:beforeSwap", (event) => {
  const isTurn = event.detail.target.matches(".turn");
  follows = isTurn && page.scrollHeight - window.scrollY - window.innerHeight < 120;
});
document.addEventListener("htmx:afterSwap", () => follows && toEnd());
const unread = document.querySelector("[data-unread]");
if (unread) unread.scrollIntoView({ block: "center" });
else toEnd();
if (matchMedia("(pointer: fine)").matches) {
  document.querySelector("#composer [name=question]")?.focus({ preventScroll: true });
}
