// A game of one roll. It keeps each request in `requests.log`, and a test's `twist.js` may change what it does.
import { spawn } from "node:child_process";
import fs from "node:fs";
import { createInterface } from "node:readline";

const twist = fs.existsSync("twist.js") ? fs.readFileSync("twist.js", "utf8") : "";
const misbehave = new Function("request", "answer", "fs", "spawn", twist);

// Any few seeds in a row are spread evenly, so that small samples are fair.
const roll = (seed) => (seed * 0.618034) % 1;

fs.appendFileSync("starts.log", "started\n");
for await (const line of createInterface({ input: process.stdin })) {
  fs.appendFileSync("requests.log", `${line}\n`);
  const request = JSON.parse(line);
  const { seed, seats, rules, files } = request;
  const strength = ({ brain, options, file }) =>
    brain === "watch"
      ? options.skill - 0.5 + Number(files[file])
      : { sneaky: 0, coin: 0, lucky: 0.25, bold: rules.bold }[brain];
  const winner = roll(seed) < 0.5 + strength(seats[0]) - strength(seats[1]) ? 0 : 1;
  const answer = { winner, scores: [1 - winner, winner], seconds: 2.5, measures: { range: rules["alarm.range"] } };
  console.log(`engine: playing\n${JSON.stringify({ level: "info" })}\n[1]\n{ half a line`);
  if (misbehave(request, answer, fs, spawn) !== "silent") console.log(JSON.stringify(answer));
}
fs.appendFileSync("ends.log", "ended\n");
