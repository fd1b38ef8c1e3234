// The upload page: chosen, dropped, pasted and shared files go to the outbox.

import * as outbox from "./outbox.js";

const form = document.getElementById("upload");
const nextPart = document.getElementById("next-part");
let lastPhoto = null; // its series

function upload(files, onTaken) {
  if (files.length === 0) return;
  if (files.length > Number(form.dataset.maxFiles)) return outbox.note(form.dataset.tooMany, "error");
  const series = outbox.newSeries();
  for (const file of files) outbox.post(file, series, {}, () => onTaken?.(file));
  lastPhoto = files.length === 1 && files[0].type.startsWith("image/") ? series : null;
  nextPart.hidden = !lastPhoto;
}

// Any site can post to the share target, so what the service worker kept goes up only after a tap.
async function offerShared() {
  const shared = await caches.open("shared");
  const keys = new Map();
  for (const key of (await shared.keys()).slice(0, Number(form.dataset.maxFiles))) {
    const file = new File([await (await shared.match(key)).blob()], new URL(key.url).searchParams.get("name"));
    keys.set(file, key);
  }
  const files = [...keys.keys()];
  const forget = (file) => shared.delete(keys.get(file));
  const offer = document.getElementById("shared");
  offer.hidden = files.length === 0;
  offer.querySelector("span").textContent = files.length;
  offer.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    offer.hidden = true;
    if (target.value === "send") upload(files, forget);
    else files.forEach(forget);
  });
}

form.addEventListener("change", ({ target }) => {
  const files = [...target.files];
  if (nextPart.contains(target)) files.forEach((file) => outbox.post(file, lastPhoto, { continues: true }));
  else upload(files);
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
if (window.caches) offerShared();
