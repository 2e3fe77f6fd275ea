// A form that makes or uses a passkey. It asks the browser, and posts the answer as JSON, with bytes in base64url.

import { pageData } from "./page_data.js";

const form = document.querySelector("[data-passkey]");
const problem = form.querySelector("[data-problem]");
const { publicKey } = pageData("passkey-options");

const PROBLEMS = {
  InvalidStateError: "This device already has a passkey for your account.",
  NotAllowedError: "That was canceled or timed out, or this device has no passkey for it. Try again.",
};
const UNSUPPORTED = "This browser cannot use a passkey here. Open the page in your usual browser, or use a code.";

const toBytes = (text) => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
const toText = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
const withBytes = (each) => ({ ...each, id: toBytes(each.id) });

function ask() {
  const options = { ...publicKey, challenge: toBytes(publicKey.challenge) };
  if (!options.user) {
    options.allowCredentials = options.allowCredentials.map(withBytes);
    return navigator.credentials.get({ publicKey: options });
  }
  options.user = withBytes(options.user);
  options.excludeCredentials = options.excludeCredentials?.map(withBytes);
  // A phone syncs only a resident key, and that one outlives the phone.
  options.authenticatorSelection = { ...options.authenticatorSelection, residentKey: "preferred" };
  return navigator.credentials.create({ publicKey: options });
}

function asJson({ id, rawId, type, response }) {
  const parts = ["clientDataJSON", "attestationObject", "authenticatorData", "signature", "userHandle"];
  const sent = parts.filter((name) => response[name]).map((name) => [name, toText(response[name])]);
  return JSON.stringify({ id, rawId: toText(rawId), type, response: Object.fromEntries(sent) });
}

form.querySelector("button").addEventListener("click", async ({ target: button }) => {
  problem.hidden = button.disabled = true;
  try {
    form.elements.credential.value = asJson(await ask());
    form.submit();
  } catch (error) {
    problem.textContent = PROBLEMS[error.name] ?? UNSUPPORTED;
    problem.hidden = button.disabled = false;
  }
});
