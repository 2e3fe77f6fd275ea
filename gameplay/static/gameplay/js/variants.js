// The engine's variants and limits by code, which the page carries as JSON.

const carried = (id) => JSON.parse(document.getElementById(id).textContent);

export const VARIANTS = carried("variants");
export const LIMITS = carried("limits");
