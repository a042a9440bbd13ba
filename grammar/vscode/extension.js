// Starts `rulesrun lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("rulesrun").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rules" }));
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.{rules,csv,tsv,xlsx,xlsm,xls,ods}");
  client = new LanguageClient(
    "rulesrun",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { fileEvents } },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `I couldn't start "${command} lsp". Install rulesrun, or put its full path in the setting rulesrun.path.`,
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
