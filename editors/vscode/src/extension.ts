import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** The server passes over the XML, TOML and CSV files that are not Cunning's. */
const FILES = "**/*.{scxml,xml,asl,rsp,toml,csv,map,SCXML,XML,ASL,RSP,TOML,CSV,MAP}";

let client: LanguageClient | undefined;

async function start(context: ExtensionContext): Promise<void> {
  await deactivate();
  // The setting's scope keeps a folder from naming a command. Windows looks for one in the working folder first, so
  // that is never the one that was opened.
  const command = workspace.getConfiguration("cunning").get<string>("path") || "cunning";
  const server = { command, args: ["lsp"], options: { cwd: context.extensionPath } };
  client = new LanguageClient("cunning", "Cunning", server, { documentSelector: [{ scheme: "file", pattern: FILES }] });
  client.start().catch(async () => {
    const message = "Cunning's language server did not start. Install the cunning command, or give its path.";
    if (await window.showErrorMessage(message, "Open the setting"))
      await commands.executeCommand("workbench.action.openSettings", "cunning.path");
  });
}

/** Starts the language server, and starts it again when its path is changed. */
export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("cunning.restart", () => start(context)),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("cunning.path") && start(context)),
  );
  await start(context);
}

/** Stops the language server. */
export async function deactivate(): Promise<void> {
  const last = client;
  client = undefined;
  // One that never started refuses to stop.
  await last?.dispose().catch(() => {});
}
