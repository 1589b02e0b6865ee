// Reports the files that an uploader turned away in the browser. Streamlit tells the server nothing of them.
export default function ({ data: box, setStateValue }) {
  const place = document.querySelector(`.st-key-${box}`);
  if (!place || place.watcher) return;
  let reported = "[]";
  place.watcher = new MutationObserver(() => {
    const files = [...place.querySelectorAll('.stFileChip[aria-invalid="true"]')].map((chip) => [
      chip.querySelector(".stFileChipName").title,
      chip.querySelector('[role="alert"]').textContent.replace("Error: ", ""),
    ]);
    if (files.length && JSON.stringify(files) !== reported) setStateValue("report", { at: Date.now(), files });
    reported = JSON.stringify(files);
  });
  place.watcher.observe(place, { childList: true, subtree: true, attributeFilter: ["aria-invalid"] });
}
