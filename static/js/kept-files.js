// Files that have not reached the server yet, in IndexedDB: unlike the cache, it also works over plain HTTP.
// A browser may refuse to store them. They are then sent from memory, and the page warns before it is left.

const STORE = "files";

function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

let database;

async function inStore(mode, action) {
  if (!database) {
    const opening = indexedDB.open("outbox", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "id" });
    database = finished(opening);
  }
  const transaction = (await database).transaction(STORE, mode);
  const request = action(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// Resolves to whether it is now stored.
export const keep = (record) => inStore("readwrite", (store) => store.put(record)).then(Boolean, () => false);
export const forget = (record) => inStore("readwrite", (store) => store.delete(record.id)).catch(() => {});
export const everyKept = () => inStore("readonly", (store) => store.getAll()).catch(() => []);
