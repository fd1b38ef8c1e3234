// Sends a photo as soon as it is chosen. Without this script, the form's own button sends it.

const showSending = (form) => {
  form.querySelector("[data-sending]").hidden = false;
};

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !target.files.length) return;
  showSending(target.form);
  target.form.submit(); // older in-app browsers have no requestSubmit
});

document.addEventListener("submit", ({ target }) => showSending(target));

// Back, after a failed sending, must not claim that it is still going on.
window.addEventListener("pageshow", () => {
  for (const notice of document.querySelectorAll("[data-sending]")) notice.hidden = true;
});
