// Starts `tlcrs lsp`, and shows the result of its latest check in the status bar.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const ICONS = { running: "sync~spin", passed: "pass", failed: "error", error: "error", incomplete: "warning" };

let client;

async function start(status) {
  const settings = vscode.workspace.getConfiguration("tlcrs");
  const command = settings.get("path");
  client = new LanguageClient("tlcrs", "tlcrs", { command, args: ["lsp"] }, {
    documentSelector: [
      { scheme: "file", pattern: "**/*.{tla,cfg,mutation}" },
      { scheme: "untitled", language: "tlaplus" },
    ],
    initializationOptions: settings,
    synchronize: { configurationSection: "tlcrs" },
  });
  client.onNotification("tlcrs/check", (check) => {
    if (!ICONS[check.status]) return status.hide();
    status.text = `$(${ICONS[check.status]}) TLA+: ${check.status}`;
    status.tooltip = check.message;
    status.show();
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run \`${command} lsp\`. Install tlcrs, or set tlcrs.path.`);
  }
}

exports.deactivate = async () => {
  if (client?.isRunning()) await client.stop();
};

exports.activate = async (context) => {
  const status = vscode.window.createStatusBarItem();
  status.command = "workbench.actions.view.problems";
  const restart = async () => {
    status.hide();
    await exports.deactivate();
    await start(status);
  };
  context.subscriptions.push(
    status,
    vscode.commands.registerCommand("tlcrs.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("tlcrs.path") && restart()),
  );
  await start(status);
};
