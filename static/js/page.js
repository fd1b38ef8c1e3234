// Small behaviours that any page asks for with a data attribute.

navigator.serviceWorker?.register("/service-worker.js").catch(() => {}); // only over HTTPS, or on this machine

// A form that came back with a question is the answer to a POST, which Back cannot show again. This makes it a GET.
history.replaceState(history.state, "", location.href);

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change]")) target.form.requestSubmit();
  if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("[name=entries]")) box.checked = target.checked;
  }
});

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll("details.menu")) if (!menu.contains(event.target)) menu.open = false;

  // Not every browser unfolds what a link within the page leads to.
  const linkedId = event.target.closest('a[href^="#"]')?.hash.slice(1);
  if (linkedId) document.getElementById(linkedId)?.closest("details")?.setAttribute("open", "");

  const button = event.target.closest("button");
  const { ask, submits, copy, done } = button?.dataset ?? {};
  if (ask && !confirm(ask)) event.preventDefault();
  if (submits) document.getElementById(submits).requestSubmit();
  if (copy) {
    document.getElementById(copy).select();
    // navigator.clipboard does not exist over plain HTTP, which is how a phone reaches a laptop.
    if (document.execCommand("copy")) button.textContent = done;
  }
});

// The server lets a form take effect once. A double tap is stopped here too, since the browser would drop the first
// answer, and with it a link or a token that is shown only once.
const DOUBLE_TAP_MS = 1000;
const sentAt = new WeakMap();
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.elements.form_key || event.defaultPrevented) return;
  if (event.timeStamp - (sentAt.get(form) ?? -Infinity) < DOUBLE_TAP_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});

// data-key names physical keys, so that shortcuts work with a Korean keyboard layout switched on.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !event.code) return;
  if (event.target.matches("input, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  document.querySelector(`[data-key~="${CSS.escape(event.code)}"]`)?.click();
});
