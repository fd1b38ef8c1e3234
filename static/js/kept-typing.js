// Sending one form, or switching the language, loads the page again. What was typed into its other forms comes back,
// if they have a name in data-keeps-typing. Passwords are never kept.

const forms = [...document.querySelectorAll("form[data-keeps-typing]")];
const storageKey = (form) => `typing ${form.dataset.keepsTyping}`;
const fieldsOf = (form) => [...form.querySelectorAll("select, input:not([type=hidden], [type=password])")];

const isTicked = (field) => field.matches("[type=checkbox], [type=radio]");
const fieldKey = (field) => (isTicked(field) ? `${field.name}=${field.value}` : field.name);
const stateOf = (field) => (isTicked(field) ? field.checked : field.value);

const asServed = new Map(forms.flatMap(fieldsOf).map((field) => [field, stateOf(field)]));

function keep(form) {
  const wasRefused = form.querySelector(".errorlist"); // then it was served with her typing in it
  const typed = fieldsOf(form).filter((field) => wasRefused || stateOf(field) !== asServed.get(field));
  const states = Object.fromEntries(typed.map((field) => [fieldKey(field), stateOf(field)]));
  if (typed.length) sessionStorage.setItem(storageKey(form), JSON.stringify(states));
}

function restore(form) {
  const states = JSON.parse(sessionStorage.getItem(storageKey(form)));
  if (!states) return;
  sessionStorage.removeItem(storageKey(form));
  for (const field of fieldsOf(form)) {
    if (fieldKey(field) in states) field[isTicked(field) ? "checked" : "value"] = states[fieldKey(field)];
  }
  form.querySelector("[data-unsaved]")?.removeAttribute("hidden");
  form.closest("details")?.setAttribute("open", "");
}

document.addEventListener("submit", ({ target }) => forms.filter((form) => form !== target).forEach(keep));
forms.forEach(restore);
