// Follows the den. A new connection begins with the whole scene, so nothing can be missed.

import { PATIENCE_MS, RETRY_MS, filter, get, show, urlOf } from "./page.js";

let source;
let timer;

function after(ms, action) {
  clearTimeout(timer);
  timer = setTimeout(action, ms);
}

function connect() {
  clearTimeout(timer);
  source?.close();
  // A hidden tab would hold one of the browser's six connections for nothing.
  if (document.hidden) return;
  source = new EventSource(urlOf(`events?${filter()}`));
  after(PATIENCE_MS, lose);
  source.onmessage = ({ data }) => {
    after(PATIENCE_MS, lose);
    show({ ...JSON.parse(data), offline: false });
  };
  // The browser's own retrying gives up at the first error page of a proxy.
  source.onerror = lose;
}

function lose() {
  source.close();
  show({ offline: true });
  get("ping"); // An event source cannot tell that it was refused by another server.
  after(RETRY_MS, connect);
}

addEventListener("address", connect);
document.addEventListener("visibilitychange", connect);
connect();
