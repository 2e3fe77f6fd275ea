// Components describe elements with `h`. `render` changes only what differs, so focus, typing and animations survive.

const SVG_TAGS = new Set(["svg", "use"]);
const drawn = new WeakMap();

/** `name` is a tag with its classes, as in "p.note". Strings among the children are always text. */
export function h(name, props, ...children) {
  const [tag, ...classes] = name.split(".");
  const { key = "", ...rest } = props ?? {};
  return { tag, id: `${name} ${key}`, props: { class: classes.join(" ") || null, ...rest }, children };
}

export function render(parent, children) {
  const nodes = [children]
    .flat(Infinity)
    .filter(Boolean)
    .map((child) => (child.tag ? child : { id: "", text: child }));
  const spare = [...parent.childNodes];
  const elements = nodes.map((node) => {
    const index = spare.findIndex((element) => drawn.get(element)?.id === node.id);
    return index < 0 ? create(node) : spare.splice(index, 1)[0];
  });
  for (const element of spare) element.remove();
  elements.forEach((element, index) => {
    update(element, nodes[index]);
    if (parent.childNodes[index] !== element) parent.insertBefore(element, parent.childNodes[index] ?? null);
  });
}

function create({ tag }) {
  if (!tag) return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

function update(element, node) {
  const old = drawn.get(element);
  drawn.set(element, node);
  if (!node.tag) {
    if (old?.text !== node.text) element.data = node.text;
    return;
  }
  for (const name of Object.keys({ ...old?.props, ...node.props })) {
    if (name === "value" || name === "checked" || old?.props[name] !== node.props[name]) {
      set(element, name, node.props[name]);
    }
  }
  render(element, node.children);
}

function set(element, name, value) {
  // A handler that happened to return false would cancel its event.
  if (name.startsWith("on")) element[name] = value ? (event) => void value(event) : null;
  else if (name.startsWith("--")) element.style.setProperty(name, value ?? "");
  else if (name === "value") element.value === String(value) || (element.value = value);
  else if (name === "checked") element.checked = Boolean(value);
  else if (name.startsWith("aria-") && value !== null && value !== undefined) element.setAttribute(name, value);
  else if (value === null || value === undefined || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}
