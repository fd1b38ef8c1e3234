// Chosen, dropped and pasted files go up one to a request, so that each is safe as soon as it arrives.

const form = document.getElementById("upload");
const notes = document.getElementById("upload-notes");
const sending = document.getElementById("sending");
let chain = Promise.resolve();
let sent = 0;
let total = 0;

function note(text, level, action) {
  const line = Object.assign(document.createElement("p"), { className: `notice row ${level}` });
  line.append(Object.assign(document.createElement("span"), { className: "grow", textContent: text }));
  if (action) line.append(Object.assign(action, { className: "link" }));
  notes.append(line);
  return line;
}

function showProgress() {
  if (sent === total) sent = total = 0;
  sending.hidden = total === 0;
  sending.querySelector("span").textContent = `${sent + 1} / ${total}`;
  Object.assign(sending.querySelector("progress"), { max: total || 1, value: sent });
}

async function send(file, batch) {
  if (file.size > Number(form.dataset.maxBytes)) return note(`${file.name}: ${form.dataset.tooLarge}`, "error");
  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.append("upload", batch.id);
  body.append("file", file);
  try {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
    const answer = await response.json();
    batch.id = answer.upload;
    const [{ result, message, url }] = answer.files;
    const link = url && Object.assign(document.createElement("a"), { href: url, textContent: form.dataset.view });
    if (message) note(`${file.name}: ${message}`, result === "refused" ? "error" : "info", link);
    document.body.dispatchEvent(new Event("uploaded"));
  } catch {
    const retry = Object.assign(document.createElement("button"), { textContent: form.dataset.retry });
    const line = note(`${file.name}: ${form.dataset.unsent}`, "error", retry);
    retry.addEventListener("click", () => {
      line.remove();
      upload([file], batch);
    });
  }
}

function upload(files, batch = { id: "" }) {
  if (files.length > Number(form.dataset.maxFiles)) return note(form.dataset.tooMany, "error");
  total += files.length;
  showProgress();
  for (const file of files) {
    chain = chain.then(async () => {
      await send(file, batch);
      sent += 1;
      showProgress();
    });
  }
}

if (form) {
  form.addEventListener("change", ({ target }) => {
    upload([...target.files]);
    target.value = "";
  });
  document.addEventListener("paste", (event) => upload([...event.clipboardData.files]));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    upload([...event.dataTransfer.files]);
  });
  window.addEventListener("beforeunload", (event) => {
    if (total) event.preventDefault();
  });
}
