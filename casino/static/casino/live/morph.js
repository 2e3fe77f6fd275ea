// Makes an element's content match pushed HTML by changing only what differs, so focus, typing and a tap survive.

const kind = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;

export function morph(target, source) {
  const focused = document.activeElement;
  matchChildren(target, source);
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

function matchChildren(target, source) {
  const spare = [...target.childNodes];
  const nodes = [...source.childNodes].map((fresh) => {
    const index = spare.findIndex((node) => kind(node) === kind(fresh));
    return index < 0 ? fresh : match(spare.splice(index, 1)[0], fresh);
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    if (target.childNodes[index] !== node) target.insertBefore(node, target.childNodes[index] ?? null);
  });
}

function match(node, fresh) {
  if (node.isEqualNode(fresh)) return node;
  if (node.nodeType !== Node.ELEMENT_NODE) return Object.assign(node, { nodeValue: fresh.nodeValue });
  if (node.matches("dialog[open], [data-keep]")) return node;
  // What was typed or ticked is no attribute, and so stays. Whether `details` is open is the reader's choice too.
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  matchChildren(node, fresh);
  return node;
}
