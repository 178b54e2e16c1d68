// Talks to the local server, and tells the learner when that fails.

import { byId } from "./dom.js";

let failing = false;

export function notify(message) {
  byId("notice").textContent = message ?? "";
  byId("notice").hidden = !message;
}

/** The server's reply, or null after saying what went wrong. */
export async function ask(action, details = {}) {
  let reply;
  try {
    const response = await fetch(`/api/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ chapter: byId("chapter").value, ...details }),
    });
    reply = await response.json();
  } catch {
    reply = { problem: "The review server has stopped. Start svmref review again to go on." };
  }
  const message = reply.problem ?? reply.notice;
  if (message || failing) notify(message);
  failing = Boolean(reply.problem);
  return failing ? null : reply;
}
