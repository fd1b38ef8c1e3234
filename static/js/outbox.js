// Every file goes up through here, one to a request, and stays on the device until the server has answered for it.
// What could not be sent is tried again when the network is back, and on the next page of the shop that its user opens.
//
// Files that belong together share a `series`: the ids of their upload, and of the receipt that the first became.
// A photo that continues a long receipt can so be taken before the one above it has gone up.

import { everyKept, forget, keep } from "./kept-files.js";

const outbox = document.getElementById("outbox");
const settings = outbox.dataset;
const notes = document.getElementById("upload-notes");
const sending = document.getElementById("sending");
const owner = `${settings.user} ${settings.url}`;

const waiting = new Set(); // every job that the server has not answered for, in order
let chain = Promise.resolve();
let sent = 0;
let total = 0;
let serial = 0;

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const newId = () => `${Date.now()}-${String(++serial).padStart(6, "0")}-${Math.random()}`; // sorts by time

export const newSeries = (known = {}) => ({ id: newId(), ...known });

export function note(text, level, ...actions) {
  const line = element("p", { className: `notice row ${level}` });
  line.append(element("span", { className: "grow", textContent: text }), ...actions);
  notes.append(line);
  return line;
}

const link = (textContent, href) => element("a", { className: "link", textContent, href });
const button = (textContent, onclick) => element("button", { className: "link", textContent, onclick });
const signInLink = () => link(settings.signIn, `${settings.signInUrl}?${new URLSearchParams({ next: location.pathname })}`);

// `purpose` may name the receipt that the file `replaces`, or say that it `continues` its series.
// `onTaken` hears the server's answer, if this page is still open.
export function post(file, series, purpose = {}, onTaken = () => {}) {
  if (file.size > Number(settings.maxBytes)) return note(`${file.name}: ${settings.tooLarge}`, "error");
  const job = { record: { id: newId(), owner, file, name: file.name, series, ...purpose }, onTaken };
  waiting.add(job);
  job.keeping = keep(job.record).then((isKept) => (job.isKept = isKept));
  enqueue(job);
}

function enqueue(job) {
  job.note?.remove();
  job.note = null;
  total += 1;
  showProgress();
  chain = chain.then(async () => {
    await job.keeping;
    await send(job);
    sent += 1;
    showProgress();
  });
}

function showProgress() {
  if (sent === total) sent = total = 0;
  sending.hidden = total === 0;
  sending.querySelector("span").textContent = `${sent + 1} / ${total}`;
  Object.assign(sending.querySelector("progress"), { max: total || 1, value: sent });
}

async function send(job) {
  const { file, name, series, replaces, continues } = job.record;
  const first = [...waiting].find((other) => other.record.series === series);
  if (continues && first !== job) return hold(job, first.isSignedOut);

  const body = new FormData();
  body.append("upload", series.upload ?? "");
  if (replaces) body.append("replaces", replaces);
  if (continues) body.append("continues", series.receipt ?? "");
  body.append("file", file, name);
  try {
    const headers = { Accept: "application/json", "X-CSRFToken": currentToken() };
    const response = await fetch(settings.url, { method: "POST", body, headers });
    const isSignedOut = response.status === 403 || new URL(response.url).pathname === settings.signInUrl;
    if (isSignedOut) return hold(job, true);
    const { upload, files } = await response.json();
    await finish(job, upload, files[0]);
  } catch {
    hold(job, false);
  }
}

// Signing in changes the token, so one that was written into the page goes stale. The cookie never does.
function currentToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

async function finish(job, upload, taken) {
  const { series, name } = job.record;
  waiting.delete(job);
  if (!series.upload || (!series.receipt && taken.receipt)) {
    series.upload ??= upload;
    series.receipt ??= taken.receipt;
    for (const { record } of waiting) if (record.series === series) keep(record);
  }
  await forget(job.record);

  // A file from an earlier page may have arrived just as that page was left, and is then known.
  const hasArrived = job.isFromEarlier && ["new", "known"].includes(taken.result);
  const message = hasArrived ? settings.arrived : taken.message;
  const actions = taken.url ? [link(settings.view, taken.url)] : [];
  if (message) note(`${name}: ${message}`, taken.result === "refused" ? "error" : "info", ...actions);
  document.body.dispatchEvent(new Event("uploaded"));
  job.onTaken?.(taken);
}

function hold(job, isSignedOut) {
  const remedy = isSignedOut ? signInLink() : button(settings.retry, retryAll);
  const cause = isSignedOut ? settings.signedOut : settings.unsent;
  const text = `${job.record.name}: ${cause} ${job.isKept ? settings.kept : ""}`;
  job.isSignedOut = isSignedOut;
  job.note = note(text, "error", remedy, button(settings.drop, () => drop(job)));
  if (!job.isFromEarlier) job.note.scrollIntoView({ block: "nearest" });
}

function drop(job) {
  job.note.remove();
  waiting.delete(job);
  forget(job.record);
}

function retryAll() {
  for (const job of waiting) if (job.note) enqueue(job);
}

async function resume() {
  const seriesById = new Map();
  const ownIds = new Set([...waiting].map((job) => job.record.id));
  for (const record of await everyKept()) {
    if (record.owner !== owner || ownIds.has(record.id)) continue;
    if (!seriesById.has(record.series.id)) seriesById.set(record.series.id, record.series);
    record.series = seriesById.get(record.series.id);
    const job = { record, isKept: true, isFromEarlier: true };
    waiting.add(job);
    enqueue(job);
  }
}

// A receipt's own page takes a new photo in its place, or its next part, and then goes on to the result.
const seriesOfThisPage = newSeries();
document.addEventListener("change", ({ target }) => {
  const { replaces, continues } = target.dataset;
  if (!(replaces || continues) || !target.files.length) return;
  const goOn = ({ result, url }) => result === "new" && waiting.size === 0 && location.assign(url);
  if (replaces) post(target.files[0], newSeries(), { replaces }, goOn);
  else post(target.files[0], Object.assign(seriesOfThisPage, { receipt: continues }), { continues: true }, goOn);
  outbox.scrollIntoView({ block: "nearest" });
  target.value = "";
});

// A poll that finds the session over is told to go to the sign-in. The camera or the file chooser may be open just
// then, and would hand its photo to a page that is gone. So a page that takes files stays, and says what happened.
let signedOutNote = null;
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, requestConfig } = event.detail;
  const isSignedOut = xhr.getResponseHeader("HX-Redirect") === settings.signInUrl;
  if (isSignedOut && requestConfig.verb === "get" && document.querySelector("input[type=file]")) {
    event.preventDefault();
    signedOutNote ??= Object.assign(note(settings.sessionOver, "warning", signInLink()), { id: "signed-out" });
  } else {
    signedOutNote?.remove();
    signedOutNote = null;
  }
});

window.addEventListener("beforeunload", (event) => {
  if ([...waiting].some((job) => !job.isKept)) event.preventDefault();
});
window.addEventListener("online", retryAll);
document.addEventListener("visibilitychange", () => document.hidden || retryAll()); // as after signing in on another tab
resume();
