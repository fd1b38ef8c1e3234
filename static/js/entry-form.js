// The entry form: one-tap answers, editable lines with a running sum, and the keyboard.

// A second tap meant for the last receipt can land on this one's answers.
const SETTLING_MS = 400;
const LEAST_PHOTO_PX = 110;

// Only for the running sum; the server parses what is saved.
function parseWon(text) {
  const digits = text.normalize("NFKC").replace(/[−–—△▲]/, "-").replace(/[\s,원₩\\]/g, "");
  return /^-?\d+$/.test(digits) ? Number(digits) : null;
}

const grouped = (amount) => amount.toLocaleString("en-US");

function setUpLines(form) {
  const section = form.querySelector("[data-lines]");
  if (!section) return;
  const rows = section.querySelector("[data-rows]");
  const addButton = section.querySelector("[data-add-line]");
  const won = (amount) => section.dataset.won.replace("{}", grouped(amount));

  function showSum() {
    const amounts = [...rows.querySelectorAll("[name$=amount_krw]")].map((input) => parseWon(input.value));
    const sum = amounts.reduce((a, b) => a + b, 0);
    const difference = Math.abs(sum - Math.abs(parseWon(form.elements.total_krw.value)));
    const differs = difference > Number(section.dataset.tolerance);
    const box = section.querySelector(".sum");
    box.hidden = amounts.every((amount) => amount === null);
    box.classList.toggle("differs", differs);
    box.querySelector("[data-sum]").textContent = won(sum);
    box.querySelector("[data-verdict]").textContent = differs
      ? section.dataset.differs.replace("{}", won(difference))
      : section.dataset.agrees;
    for (const choice of form.querySelectorAll("[data-item-sum]")) {
      choice.dataset.value = sum;
      choice.disabled = box.hidden || sum < 0;
      choice.querySelector("b").textContent = won(sum);
    }
  }

  addButton.addEventListener("click", () => {
    const count = form.elements["lines-TOTAL_FORMS"];
    rows.insertAdjacentHTML("beforeend", section.querySelector("template").innerHTML.replaceAll("__prefix__", count.value));
    count.value = Number(count.value) + 1;
    rows.lastElementChild.querySelector("[name$=name]").focus();
  });
  rows.addEventListener("click", ({ target }) => {
    const line = target.closest("[data-remove-line]")?.closest(".line");
    if (!line) return;
    for (const input of line.querySelectorAll("input, select")) input.value = "";
    line.hidden = true;
    addButton.focus();
    showSum();
  });
  section.querySelector("[data-split]").addEventListener("change", ({ target }) => {
    if (!target.checked) for (const account of rows.querySelectorAll("[name$=account]")) account.value = "";
  });
  form.addEventListener("input", showSum);
  showSum();
}

function setUpQuestions(form) {
  const questions = [...form.querySelectorAll("[data-question]")];
  const isTypedIn = (question) => {
    const input = form.elements[question.dataset.asksFor];
    return input && input.value !== input.defaultValue;
  };
  const isAnswered = (question) => question.querySelector("[name=answered]:checked") || isTypedIn(question);

  // What has to be typed stands with its question, where a phone shows it without scrolling.
  for (const question of form.querySelectorAll("[data-asks-for]")) {
    question.append(form.querySelector(`[data-field=${question.dataset.asksFor}]`));
  }
  const refusal = form.querySelector(".errorlist.nonfield");
  if (refusal) questions[0]?.append(refusal);
  // Picking a day only fills in the field: an iPhone reports today as soon as its calendar opens.
  for (const calendar of form.querySelectorAll("[data-calendar]")) {
    calendar.addEventListener("click", () => calendar.showPicker?.());
    calendar.addEventListener("change", () => (form.elements.purchased_on.value = calendar.value));
  }

  function ask(question) {
    for (const choice of form.querySelectorAll("[data-digit]")) {
      delete choice.dataset.digit;
      delete choice.dataset.key;
    }
    question.querySelectorAll("[data-sets]").forEach((choice, index) => {
      Object.assign(choice.dataset, { digit: index + 1, key: `Digit${index + 1} Numpad${index + 1}` });
    });
  }

  form.addEventListener("click", (event) => {
    const choice = event.target.closest("[data-sets]");
    if (!choice || (event.isTrusted && event.timeStamp < SETTLING_MS)) return;
    const { sets, value } = choice.dataset;
    form.elements[sets].value = sets.endsWith("_krw") ? grouped(Number(value)) : value;
    form.dispatchEvent(new Event("input"));
    for (const other of choice.parentElement.querySelectorAll("button")) other.setAttribute("aria-pressed", other === choice);
    choice.closest("[data-question]").querySelector("[name=answered]").checked = true;
    const open = questions.find((question) => !isAnswered(question));
    if (!open) return form.requestSubmit();
    ask(open);
    open.focus();
  });

  const firstWithChoices = questions.find((question) => question.querySelector("[data-sets]"));
  if (firstWithChoices) ask(firstWithChoices);
  // Never a button: a key that is still held from the last receipt must not post this one.
  const wrong = form.querySelector("[aria-invalid=true]");
  const empty = [form.elements.total_krw, form.elements.purchased_on].find((input) => !input.value);
  if (wrong) wrong.focus();
  else if (matchMedia("(pointer: fine)").matches) (empty ?? questions[0])?.focus({ preventScroll: true });
}

// On a phone the photo is above the question, and gives up height until the answers are clear of the save button.
function keepAnswersInView(form) {
  const viewer = document.querySelector(".viewer");
  const question = form.querySelector("[data-question]");
  if (!viewer || !question) return;
  const [photo, asked] = [viewer, question].map((element) => element.getBoundingClientRect());
  const room = innerHeight - (form.querySelector(".actions")?.offsetHeight ?? 0);
  const hidden = asked.bottom + scrollY - room;
  if (hidden > 0 && photo.bottom <= asked.top) viewer.style.height = `${Math.max(photo.height - hidden, LEAST_PHOTO_PX)}px`;
}

function setUpReturnedItems(form) {
  const section = form.querySelector("[data-sums-returned]");
  section?.addEventListener("change", () => {
    const ticked = [...section.querySelectorAll(":checked")];
    if (ticked.length) form.elements.total_krw.value = grouped(ticked.reduce((sum, box) => sum + Number(box.dataset.amount), 0));
  });
}

function setUpKeys(form) {
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.repeat) return event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      form.requestSubmit();
    } else if (event.target.matches(".line input")) {
      // In a table of lines, Enter is expected to move on, not to save.
      event.preventDefault();
      const stops = [...form.querySelectorAll(".line:not([hidden]) > input:not([type=hidden]), [data-add-line]")];
      stops[stops.indexOf(event.target) + 1].focus();
    }
  });
  // A second tap would otherwise be answered with "already dealt with" instead of the next receipt.
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < 2000) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

for (const form of document.querySelectorAll("[data-entry-form]")) {
  setUpLines(form);
  setUpQuestions(form);
  keepAnswersInView(form);
  setUpReturnedItems(form);
  setUpKeys(form);
}
