// Writes out the files of a manual's page. See README.md.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const [page, folder] = process.argv.slice(2);
const blocks = [...readFileSync(page, "utf8").matchAll(/^```(\w+)\n([\s\S]*?)^```$/gm)];
const files = blocks.map(([, , text]) => [/^(?:\/\/|#|--|<!--) ([\w/]+\.\w+)(?: -->)?\n/.exec(text)?.[1], text]);
files.push(["expected.txt", blocks.find(([, language]) => language === "text")[2]]);
for (const [name, text] of files.filter(([name]) => name)) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}
