// What waits for the player in all of their games: the count in the title, and notifications.

/** @import {Attention} from "./types.js" */
import { count, setText } from "./dom.js";
import { stored } from "./storage.js";

/** In milliseconds. */
const STEP = 10_000;

const account = document.querySelector("meta[name=account]")?.getAttribute("content");
const wanted = stored("localStorage", `notifications ${account}`);
/** What has been announced, which all tabs share so that only one of them does it. */
const told = stored("localStorage", `told ${account}`);
const title = { waiting: "", note: "", own: document.title.replace(/^\(\d+\) (?=Games)/, "") };

function showTitle() {
  document.title = `${title.waiting}${title.note}${title.own}`;
}

/** Puts a few words before the page's own title. @param {string} note */
export function setTitleNote(note) {
  title.note = note && `${note} · `;
  showTitle();
}

/** A clock is running out in its last quarter, which counts as a minute at least and an hour at most.
 * @param {number} pace @param {number | null} left Both in seconds. */
export const isRunningOut = (pace, left) =>
  left !== null && left <= Math.min(Math.max(pace / 4, 60), 3600);

/** @param {Attention} attention */
function alertsOf({ waiting, unread }) {
  const turns = waiting.flatMap(({ game, name, invitation, since, pace, seconds_left: left }) => {
    const text = invitation ? "You are invited to a game" : "It is your turn";
    const turn = { key: `turn ${game} ${since}`, game, text, body: name };
    if (left === null || !isRunningOut(pace, left)) return [turn];
    const time =
      left < 120 ? count(Math.max(left, 0), "second") : count(Math.floor(left / 60), "minute");
    const body = `${name}: ${time} left`;
    return [turn, { key: `clock ${game} ${since}`, game, text: "Your time is running out", body }];
  });
  const chats = unread.map(({ game, lines }) => ({
    key: `chat ${game} ${lines}`,
    game,
    text: count(lines, "new message"),
    body: `In game ${game}`,
  }));
  return [...turns, ...chats];
}

/** @param {ReturnType<typeof alertsOf>[number]} alert */
async function announce({ key, game, text, body }) {
  const page = `/game/${game}`;
  const options = { body, tag: key, icon: "/assets/art/logo.svg", data: page };
  try {
    new Notification(text, options).onclick = () =>
      location.pathname === page ? window.focus() : window.open(page);
  } catch {
    // Phones show only what a service worker asks for.
    const worker = await navigator.serviceWorker.register("/assets/js/notifier.js");
    while (!worker.active) await new Promise((done) => setTimeout(done, 100));
    await worker.showNotification(text, options);
  }
}

const isPossible = () => isSecureContext && "Notification" in window;
const isOn = () => isPossible() && wanted.load() === true && Notification.permission === "granted";

/** Asks the server what waits, and says so. */
export async function refreshAttention() {
  if (!account) return;
  /** @type {Attention | null} */
  const attention = await fetch("/attention", { redirect: "error" })
    .then((reply) => (reply.ok ? reply.json() : null))
    .catch(() => null);
  if (!attention) return;
  title.waiting = attention.waiting.length ? `(${attention.waiting.length}) ` : "";
  showTitle();
  const [alerts, before] = [alertsOf(attention), told.load() ?? []];
  told.save(alerts.map((alert) => alert.key));
  const inView = (/** @type {number} */ game) =>
    !document.hidden && document.hasFocus() && location.pathname === `/game/${game}`;
  const fresh = alerts.filter(({ key, game }) => !before.includes(key) && !inView(game));
  if (isOn()) await Promise.allSettled(fresh.map(announce));
}

/** @param {HTMLButtonElement} button */
function wireSwitch(button) {
  const show = () => {
    const blocked = !isPossible() || Notification.permission === "denied";
    const label = isOn() ? "Turn notifications off" : "Turn notifications on";
    setText(button, blocked ? "Notifications are blocked" : label);
    button.title = isSecureContext ? "" : "Browsers allow them only over HTTPS";
    Object.assign(button, { hidden: false, disabled: blocked });
  };
  button.onclick = async () => {
    wanted.save(!isOn() && (await Notification.requestPermission()) === "granted");
    show();
  };
  show();
}

/** Keeps asking for as long as the page is open, also while it is hidden. */
export async function watchAttention() {
  const button = document.querySelector("button#notifications");
  if (button instanceof HTMLButtonElement) wireSwitch(button);
  document.addEventListener("visibilitychange", refreshAttention);
  while (account) {
    await refreshAttention();
    await new Promise((done) => setTimeout(done, STEP));
  }
}
