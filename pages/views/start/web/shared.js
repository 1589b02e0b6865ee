// What the bearing and the playground share: elements, axes, and one instance for as long as it is on the page.

/** Appends an element, in SVG if its parent is. Text is only ever set as text. */
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  set(element, attributes);
  if (text) element.textContent = text;
  return parent.appendChild(element);
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

function radio(group, label, checked, choose) {
  const box = add(group, "label");
  const input = add(box, "input", { type: "radio", name: group.className });
  input.checked = checked;
  input.onchange = choose;
  add(box, "span", {}, label);
  return box;
}

/** Empties an SVG and draws axes at its present size. An axis is {range, title, ticks: [[value, text], …]}. */
function axes(svg, across, up) {
  svg.replaceChildren();
  const box = { left: 48, top: 18, right: svg.clientWidth - 12, bottom: svg.clientHeight - 36 };
  const scale = ([low, high], from, to) => value => from + ((value - low) / (high - low)) * (to - from);
  const x = scale(across.range, box.left, box.right), y = scale(up.range, box.bottom, box.top);
  const group = add(svg, "g", { class: "axes", "aria-hidden": true });
  for (const [value, text] of across.ticks) {
    add(group, "line", { x1: x(value), x2: x(value), y1: box.bottom, y2: box.bottom + 4 });
    add(group, "text", { x: x(value), y: box.bottom + 16 }, text);
  }
  for (const [value, text] of up.ticks) {
    add(group, "line", { x1: box.left, x2: box.right, y1: y(value), y2: y(value) });
    add(group, "text", { x: box.left - 6, y: y(value) + 4, class: "end" }, text);
  }
  add(group, "text", { x: (box.left + box.right) / 2, y: box.bottom + 32 }, across.title);
  add(group, "text", { transform: `translate(12 ${(box.top + box.bottom) / 2}) rotate(-90)` }, up.title);
  return { x, y, box };
}

/** Streamlit calls a component again whenever its data change. `create` runs once, and gives {update, stop}. */
function component(create) {
  return call => {
    const root = call.parentElement.querySelector(".panel");
    root.instance ??= create(root, call);
    root.instance.update?.(call);
    return () => {
      root.instance?.stop();
      root.instance = null;
    };
  };
}
