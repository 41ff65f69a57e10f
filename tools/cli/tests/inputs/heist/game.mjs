// A game of one roll. It keeps each request in `requests.log`, and a test's `twist.js` may change what it does.
import { spawn } from "node:child_process";
import fs from "node:fs";
import { createInterface } from "node:readline";

const twist = fs.existsSync("twist.js") ? fs.readFileSync("twist.js", "utf8") : "";
const misbehave = new Function("request", "answer", "fs", "spawn", twist);

function roll(seed) {
  const mixed = Math.imul(seed ^ (seed >>> 3), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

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
