// Building elements. Text only ever becomes a text node, so nothing in it can become markup.

export const byId = (id) => document.getElementById(id);

/** `h("button.quiet", {onclick}, "Undo")`. Children that are null, false or "" are left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (value === null || value === undefined || value === false) continue;
    if (key.startsWith("on")) element[key] = value;
    else if (key === "style") element.style.cssText = value;
    else if (key === "classes") element.classList.add(...value.filter(Boolean));
    else element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Replaces the children, and keeps the keyboard's place on the one with the same `data-key`. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function button(label, onclick, properties = {}) {
  const key = typeof label === "string" ? label : null;
  return h("button", { type: "button", onclick, "data-key": key, ...properties }, label);
}

export function select(options, current, onchange, properties = {}) {
  return h(
    "select",
    { onchange: (event) => onchange(event.target.value), ...properties },
    options.map(([value, label]) =>
      h("option", { value, selected: String(value) === String(current) }, label),
    ),
  );
}

function present(children) {
  return children.flat(Infinity).filter((child) => child === 0 || child);
}
