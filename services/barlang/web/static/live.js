// Follows the den. A new connection begins with the whole scene, so nothing can be missed.

import { show } from "./page.js";

const RETRY_MS = 1000;
let source;
let retry;

function connect() {
  clearTimeout(retry);
  source?.close();
  // A hidden tab would hold one of the browser's six connections for nothing.
  if (document.hidden) return;
  source = new EventSource(`events${location.search}`);
  source.onmessage = ({ data }) => show({ ...JSON.parse(data), offline: false });
  // The browser's own retrying gives up at the first error page of a proxy.
  source.onerror = () => {
    source.close();
    show({ offline: true });
    retry = setTimeout(connect, RETRY_MS);
  };
}

addEventListener("filter", connect);
document.addEventListener("visibilitychange", connect);
connect();
