// A suggested folder fills the field, so that nobody has to type a path.
for (const button of document.querySelectorAll("[data-place]")) {
  button.addEventListener("click", () => {
    button.form.elements.place.value = button.dataset.place;
  });
}
