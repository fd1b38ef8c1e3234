// The office's queue shows the shop's own forms. They are sent by way of the queue, so that the next item follows.

const detours = JSON.parse(document.getElementById("queue-detours").textContent);
for (const attribute of ["action", "href", "hx-post"]) {
  for (const element of document.querySelectorAll(`main [${attribute}]`)) {
    const detour = detours[element.getAttribute(attribute)];
    if (detour) element.setAttribute(attribute, detour);
  }
}

// An invoice's form is fetched from its own page, and its script looks for it only once.
const holder = document.querySelector("[data-invoice-script]");
holder?.addEventListener("htmx:afterSettle", () => {
  const form = holder.querySelector("form");
  form.setAttribute("action", holder.getAttribute("hx-get"));
  form.tabIndex = -1;
  form.focus({ preventScroll: true });
  // Not a digit: in a run of ones, it would book the invoice with nothing ticked.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    form.requestSubmit();
  });
  import(holder.dataset.invoiceScript);
});
