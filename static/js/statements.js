// Keeps an invoice's difference up to date as its deliveries and payments are ticked.

const form = document.querySelector("[data-invoice]");

function showDifferences() {
  for (const side of form.querySelectorAll("[data-side]")) {
    const ticked = [...side.querySelectorAll(":checked")].reduce((sum, box) => sum + Number(box.dataset.amount), 0);
    const difference = Number(form.dataset.invoice) - ticked;
    const figure = side.querySelector("[data-difference]");
    const spelled = form.dataset.won.replace("{}", Math.abs(difference).toLocaleString("en"));
    figure.textContent = (difference < 0 ? "−" : "") + spelled;
    figure.parentElement.className = `notice ${difference ? "warning" : "success"}`;
  }
}

if (form) {
  form.addEventListener("change", showDifferences);
  showDifferences();
}
