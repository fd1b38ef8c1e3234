// Chosen, dropped and pasted files go up one to a request, so that each is safe as soon as it arrives.

const form = document.getElementById("upload");
const notes = document.getElementById("upload-notes");
const sending = document.getElementById("sending");
const unsent = new Map(); // a note: the file that it is about, and its batch
const sharedKeys = new WeakMap();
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
    await forgetShared(file);
  } catch {
    const retry = Object.assign(document.createElement("button"), { textContent: form.dataset.retry });
    retry.addEventListener("click", retryAll);
    unsent.set(note(`${file.name}: ${form.dataset.unsent}`, "error", retry), [file, batch]);
  }
}

function retryAll() {
  for (const [line, [file, batch]] of unsent) {
    line.remove();
    upload([file], batch);
  }
  unsent.clear();
}

async function forgetShared(file) {
  if (sharedKeys.has(file)) await (await caches.open("shared")).delete(sharedKeys.get(file));
}

// Any site can post to the share target, so what the service worker kept goes up only after a tap.
async function offerShared() {
  const shared = await caches.open("shared");
  const files = [];
  for (const key of (await shared.keys()).slice(0, Number(form.dataset.maxFiles))) {
    const file = new File([await (await shared.match(key)).blob()], new URL(key.url).searchParams.get("name"));
    sharedKeys.set(file, key);
    files.push(file);
  }
  const offer = document.getElementById("shared");
  offer.hidden = files.length === 0;
  offer.querySelector("span").textContent = files.length;
  offer.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    offer.hidden = true;
    if (target.value === "send") upload(files);
    else files.forEach(forgetShared);
  });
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
    if (total || unsent.size) event.preventDefault();
  });
  window.addEventListener("online", retryAll);
  if (window.caches) offerShared();
}
