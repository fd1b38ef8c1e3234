// Keeps shared photos on the phone until the upload page has sent them. It caches no page.

async function keep(request) {
  const shared = await caches.open("shared");
  for (const file of (await request.formData()).getAll("file")) {
    if (!(file instanceof File)) continue;
    const key = `/share/${crypto.randomUUID()}?${new URLSearchParams({ name: file.name })}`;
    await shared.put(key, new Response(file));
  }
  return Response.redirect("/share/", 303);
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "POST" && url === `${self.origin}/share/`) event.respondWith(keep(event.request));
});
