// One key for each answer of a question. page.js presses whatever has the key in data-key.

const SETTLING_MS = 400;
const LAST_KEY = "last key";
const MODIFIERS = ["Control", "Meta", "Shift", "Alt"];
const MOST_DIGITS = 9;
const QUESTIONS = [
  ".card[data-question]",
  "[data-entry-form]:not(:has([data-sets])) .question:has(button.large, .tick)", // entry-form.js numbers the others
  ".queue-bar ~ .desk .panel:not(:has([data-entry-form]))",
].join();
const ANSWERS = [
  ".card[data-question] :is([name=answer], [name=likely], [name=account], a.button, summary, [data-other-answers])",
  ".panel :is(a, button).button.large",
  ".question .tick",
].join();

// The key that answered the last page may still be down, or be pressed again before this page was read. It counts
// once it has rested for a moment, so holding or drumming it answers one question and no more.
let carriedKey = sessionStorage.getItem(LAST_KEY);
sessionStorage.removeItem(LAST_KEY);
let restingSince = performance.now();

function holdBackCarriedKey(event) {
  if (MODIFIERS.includes(event.key) || event.key === "Tab") return;
  if (event.code === carriedKey && (event.repeat || event.timeStamp - restingSince < SETTLING_MS)) {
    restingSince = Math.max(restingSince, event.timeStamp);
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  carriedKey = null;
  sessionStorage.setItem(LAST_KEY, event.code);
}

// Of several questions, the digits go to the one with the focus, or else the first that is not scrolled away.
function currentQuestion() {
  const questions = [...document.querySelectorAll(QUESTIONS)];
  const inView = questions.filter((question) => question.getBoundingClientRect().top >= 0);
  return inView.find((question) => question.contains(document.activeElement)) ?? inView[0] ?? questions.at(-1);
}

function numberAnswers() {
  for (const answer of document.querySelectorAll("[data-numbered]")) {
    for (const name of ["key", "shownKey", "numbered"]) delete answer.dataset[name];
  }
  const answers = [...(currentQuestion()?.querySelectorAll(ANSWERS) ?? [])];
  const unfolded = answers.filter((answer) => answer.matches("summary") || !answer.closest("details"));
  unfolded.slice(0, MOST_DIGITS).forEach((answer, index) => {
    const digit = index + 1;
    Object.assign(answer.dataset, { key: `Digit${digit} Numpad${digit}`, shownKey: digit, numbered: "" });
  });
}

// A key never answers a question that is out of sight: it brings it into view.
function onKeyedClick(event) {
  const answer = event.target.closest("[data-numbered]");
  if (!answer || event.isTrusted) return;
  const { top, bottom } = answer.getBoundingClientRect();
  if (answer.closest(".card[data-question]") && (top > innerHeight || bottom < 0)) {
    event.preventDefault();
    answer.scrollIntoView({ block: "center" });
  } else if (answer.matches("summary, [data-other-answers]")) {
    (answer.querySelector("select") ?? answer).focus();
  }
}

addEventListener("keydown", holdBackCarriedKey, { capture: true });
document.addEventListener("click", onKeyedClick);
for (const change of ["scroll", "focusin"]) document.addEventListener(change, numberAnswers);
document.addEventListener("htmx:afterSettle", () => (restingSince = performance.now()));

// These get their keys only now that a carried key is held back.
const undo = document.querySelector("main > form.notice button");
if (undo) Object.assign(undo.dataset, { answerKey: "KeyU", shownKey: "U" });
for (const button of document.querySelectorAll("[data-answer-key]")) button.dataset.key = button.dataset.answerKey;
numberAnswers();
if (/^(Digit|Numpad)/.test(carriedKey)) {
  document.querySelector(".card [data-numbered]")?.closest(".card").scrollIntoView({ block: "nearest" });
}
