// Follows one seat, and sends its choices. The token stays in the address's fragment, which a
// browser never sends, so a reload or a second tab finds it again.

import { bind } from "../common/bind.js";

const WAIT_SECONDS = 10;
const PATIENCE_MS = 1000 * (WAIT_SECONDS + 5);
const RETRY_MS = 1000;
// A new question's buttons are off for this long, so a tap meant for the last one cannot answer it.
const LATE_TAP_MS = 350;

const draw = bind(document.body);
const find = (selector) => document.querySelector(selector);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const token = encodeURIComponent(location.hash.slice(1));

let seat, askedAt, deadline;
let state = { is_connecting: true };
let isSending = false;
let isResending = false;

/** The reply's status and JSON. The status is 0 if the lobby did not answer. */
async function request(path, body) {
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}` },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return { status: response.status, json: await response.json() };
  } catch {
    return { status: 0 };
  }
}

/** Repeating a choice is safe, so it is sent until the lobby takes it or refuses it. */
async function send(path, body) {
  while (![200, 401, 409, 422].includes((await request(path, body)).status)) {
    isResending = true;
    show();
    await pause(RETRY_MS);
  }
  isResending = false;
  show();
}

async function follow() {
  while (!state.is_refused) {
    const after = seat && !state.is_offline ? `&after=${seat.version}&wait=${WAIT_SECONDS}` : "";
    const { status, json } = await request(`api/seat?page=${document.documentElement.lang}${after}`);
    state = { is_refused: status === 401, is_offline: ![200, 401].includes(status) };
    if (status === 200) take(json);
    if (state.is_refused) seat = null;
    show();
    if (status !== 200) await pause(RETRY_MS);
  }
}

function take(latest) {
  const { question } = latest;
  if (question && question.id !== seat?.question?.id) askedAt = performance.now();
  if (question) deadline = performance.now() + 1000 * question.seconds_left;
  seat = latest;
}

function show() {
  const isOffline = state.is_offline || isResending;
  const isAsked = Boolean(seat?.question) && !isOffline;
  const status = isOffline ? null : seat?.page.status;
  draw({ ...seat?.page, ...state, status, is_offline: isOffline, is_asked: isAsked });
  document.title = isAsked ? status : "Kártyabarlang";
  showTime();
}

function showTime() {
  const left = Math.max(0, (deadline - performance.now()) / 1000) || 0;
  find("progress").value = (1000 * left) / (deadline - askedAt) || 0;
  find("#time b").textContent = Math.ceil(left);
  find("#buttons").disabled = isSending || performance.now() < askedAt + LATE_TAP_MS;
}

async function choose(choice) {
  if (isSending || state.is_offline) return;
  isSending = true;
  showTime();
  await send("api/seat/answer", { id: seat.question.id, choice });
  isSending = false;
}

find("#buttons").addEventListener("click", ({ target }) => {
  const button = target.closest("button:enabled");
  if (button) choose(button.value);
});
find("#leave").addEventListener("click", ({ target }) => {
  if (confirm(target.dataset.question)) send("api/seat/leave", {});
});
addEventListener("keydown", ({ key, repeat, ctrlKey, altKey, metaKey }) => {
  const button = find(`#buttons [data-key="${CSS.escape(key.toLowerCase())}"]`);
  if (button && !(repeat || ctrlKey || altKey || metaKey)) choose(button.value);
});
addEventListener("hashchange", () => location.reload());

find("#language").hash = location.hash;
setInterval(showTime, 100);
follow();
