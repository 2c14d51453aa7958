// Asks the user for the daemon's token. The token is kept for this tab alone, and never put in a
// URL.

import { Refusal } from "./link.js";
import { element, input, sentence, show } from "./page.js";

const KEY = "lifed-token";
const dialog = element("login", HTMLDialogElement);

dialog.addEventListener("submit", () => sessionStorage.setItem(KEY, input("token").value.trim()));

/**
 * Authenticates a new connection. If the daemon refuses, it shows the login dialog and throws.
 * @param {import("./link.js").Line} line
 */
export async function logIn(line) {
  const token = sessionStorage.getItem(KEY);
  try {
    await (token === null ? line.ask("ping") : line.ask("auth", token));
  } catch (error) {
    if (error instanceof Refusal && !dialog.open && token === sessionStorage.getItem(KEY)) {
      sessionStorage.removeItem(KEY);
      show("login-error", token === null ? "" : sentence(error));
      input("token").value = "";
      dialog.showModal();
    }
    throw error;
  }
}
