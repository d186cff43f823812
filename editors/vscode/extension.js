// Starts `diecast lsp`, which does all the work.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function stop() {
  const old = client;
  client = undefined;
  if (old?.isRunning()) {
    await old.stop();
  }
}

/**
 * @param {vscode.FileSystemWatcher} scenarios The server watches all other files itself.
 * @returns {Promise<void>}
 */
async function restart(scenarios) {
  await stop();
  const command = vscode.workspace.getConfiguration("diecast").get("path", "diecast");
  client = new LanguageClient("diecast", "Diecast", { command, args: ["lsp"] }, {
    documentSelector: ["json", "jsonc", "lua"].map((language) => ({ scheme: "file", language })),
    synchronize: { fileEvents: scenarios },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage("Diecast did not start. Set diecast.path to the diecast command.");
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const scenarios = vscode.workspace.createFileSystemWatcher("**/scenarios/**");
  context.subscriptions.push(
    scenarios,
    vscode.commands.registerCommand("diecast.restart", () => restart(scenarios)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("diecast.path")) {
        restart(scenarios);
      }
    }),
  );
  await restart(scenarios);
}

module.exports = { activate, deactivate: stop };
