// The engine's variants by code, which the page carries as JSON.

export const VARIANTS = JSON.parse(document.getElementById("variants").textContent);
