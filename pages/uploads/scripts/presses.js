// A download, or a button pressed in the middle of typing, would act on the page as it was before the last edit.
// Such a press is held, and repeated once the server has drawn the page with every edit in it.
const EDIT_DELAY = 250; // ms; a table sends an edit 150 ms after its cell is left
const SETTLED = 160; // ms
const BUTTONS = ".stButton button, .stDownloadButton button";
const state = (window.heldPresses ??= { presses: [] });

const nameOf = (button) => button.closest(".stElementContainer").className.match(/st-key-\S+/)?.[0] ?? button.innerText;
const typing = () => document.activeElement.matches("#portal *, .stNumberInput input, .stTextInput input");

function hold(button) {
  const press = { name: nameOf(button), at: Date.now() };
  state.presses.push(press);
  document.activeElement.blur();
  setTimeout(() => state.send("press", press.at), EDIT_DELAY);
}

// A mouse is heeded as it goes down, since the edit may move the button away before it comes up again.
function onPress(event) {
  const button = event.target.closest?.(BUTTONS);
  if (event.type === "pointerdown") {
    state.wasTyping = typing();
    state.held = false;
  }
  if (!button || button.disabled || !event.isTrusted || event.button) return;
  const byKeyboard = event.type === "click" && !event.detail;
  if (event.type === "mousedown" || byKeyboard) {
    state.held = button.matches(".stDownloadButton *") || (state.wasTyping && !byKeyboard);
    if (state.held) hold(button);
  }
  if (event.type === "click" && state.held) event.stopPropagation();
}

// The page must stay idle for a moment: a download's handle dies with the run that drew it, and one run may follow another.
function repeat(name, idle = 0) {
  if (!document.querySelector('[data-test-script-state="notRunning"]')) return setTimeout(repeat, 20, name);
  if (idle < SETTLED) return setTimeout(repeat, 20, name, idle + 20);
  [...document.querySelectorAll(BUTTONS)].find((button) => button.offsetParent && nameOf(button) === name)?.click();
}

export default function ({ data: drawnAfter, setStateValue }) {
  state.send = setStateValue;
  const due = state.presses.splice(0, state.presses.findIndex((press) => press.at === drawnAfter) + 1);
  // One that is much older was left behind by going to another page.
  new Set(due.filter((press) => drawnAfter - press.at < 5000).map((press) => press.name)).forEach((name) => repeat(name));
  state.listening?.abort();
  const listening = (state.listening = new AbortController());
  for (const type of ["pointerdown", "mousedown", "click"]) {
    window.addEventListener(type, onPress, { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}
