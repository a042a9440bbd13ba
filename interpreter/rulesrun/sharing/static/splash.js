// What covers the table while the game loads, or if it can't.

import { openDialog } from "./dialog.js";
import { button, byId, fill, h } from "./dom.js";

/** A failure whose message is meant for the player. */
export class Explained extends Error {}

const UNEXPECTED =
  "The game could not run here. It needs Chrome, Edge, Firefox or Safari from 2025 or later. " +
  "If you have one of those, please send the designer the lines below.";
const status = h("p", { role: "status" });
const bar = h("progress", { "aria-label": "Loading" });
const heading = h("h1");
const splash = h("section", { id: "splash" }, heading, bar, status);
const warning = h(".alert.warning", { id: "unsaved", role: "alert", hidden: true });

export function showSplash({ title }) {
  heading.textContent = title;
  status.textContent = "Getting the game ready…";
  document.body.append(splash);
}

export function showProgress(arrived, total) {
  const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  if (arrived < total) {
    Object.assign(bar, { max: total, value: arrived });
    status.textContent = `Downloading Python: ${megabytes(arrived)} of ${megabytes(total)} MB`;
  } else {
    bar.removeAttribute("value");
    status.textContent = "Setting the table…";
  }
}

export function showFailure(error) {
  const isExplained = error instanceof Explained;
  fill(
    splash,
    heading,
    h("p", { role: "alert" }, isExplained ? error.message : UNEXPECTED),
    !isExplained && h("pre", {}, error.message),
    button("Try again", () => location.reload(), { classes: ["primary"] }),
  );
  document.body.append(splash);
}

export function endSplash({ licences }) {
  splash.remove();
  const showLicences = () =>
    openDialog(
      "Made with rulesrun",
      h("p", {}, "Besides the game and rulesrun, this page holds:"),
      Object.entries(licences).map(([name, text]) =>
        h("details", {}, h("summary", {}, name), h("pre.licence", {}, text)),
      ),
    );
  byId("side").append(button("Licences", showLicences, { id: "licences" }));
  document.body.append(warning);
}

export function warn(text) {
  warning.hidden = !text;
  warning.textContent = text;
}
