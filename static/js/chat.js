// Keeps the newest words in view, unless the reader has scrolled up.

const page = document.documentElement;
const toEnd = () => window.scrollTo(0, page.scrollHeight);
let follows = true;

document.addEventListener("htmx:beforeSwap", () => {
  follows = page.scrollHeight - window.scrollY - window.innerHeight < 120;
});
document.addEventListener("htmx:afterSwap", () => follows && toEnd());
toEnd();
if (matchMedia("(pointer: fine)").matches) document.querySelector("#composer [name=question]")?.focus();
