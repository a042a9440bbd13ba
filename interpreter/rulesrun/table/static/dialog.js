// The one dialog, and the things that go in it more than once.

import { button, byId, fill, h } from "./dom.js";

export function openDialog(title, ...content) {
  const dialog = byId("dialog");
  const close = button("✕", closeDialog, { classes: ["quiet"], "aria-label": "Close" });
  fill(
    dialog,
    h("header", {}, h("h2", { id: "dialog-title" }, title), close),
    h(".content", {}, content, h("pre.problem", { id: "dialog-problem", role: "alert" })),
  );
  dialog.onmousedown = (event) => event.target === dialog && closeDialog();
  if (!dialog.open) dialog.showModal();
}

export function closeDialog() {
  byId("dialog").close();
}

/** Returns false if no dialog is open to show it in. */
export function showInDialog(problem) {
  if (byId("dialog").open) byId("dialog-problem").textContent = problem;
  return byId("dialog").open;
}

/** Copies what a text field holds. The clipboard is closed to pages on plain HTTP. */
export function copyButton(field) {
  return button("Copy", async ({ target }) => {
    field.select();
    const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    target.textContent = copied || document.execCommand("copy") ? "Copied" : "Selected";
  });
}

export function labelled(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}
