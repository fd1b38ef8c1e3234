// Copying a figure into Hometax, and printing.

// navigator.clipboard does not exist over plain HTTP, which is how a phone reaches a laptop.
function copy(text) {
  const holder = Object.assign(document.createElement("input"), { className: "copy-holder", readOnly: true, value: text });
  document.body.append(holder);
  holder.focus({ preventScroll: true });
  holder.setSelectionRange(0, text.length);
  const isCopied = document.execCommand("copy");
  holder.remove();
  return isCopied;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();

  const button = target.closest("[data-digits]");
  if (!button) return;
  const isCopied = copy(button.dataset.digits);
  button.focus({ preventScroll: true });
  // The mark stays until the next copy, so that she finds her place on coming back from Hometax.
  document.querySelector(".is-copied")?.classList.remove("is-copied");
  button.classList.toggle("is-copied", isCopied);
});
