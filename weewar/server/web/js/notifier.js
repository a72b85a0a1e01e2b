// The service worker through which phones show notifications. It opens the game that one is about.

/** A worker's own scope, which the types of a page do not describe. @type {any} */
const worker = self;

worker.onnotificationclick = (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
};
