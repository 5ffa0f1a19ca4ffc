#!/usr/bin/env node
// Time Dayshift's phrase reader beside chrono-node, on phrases that both read as the same date.
//
//   ./dev bench phrases

import { execFileSync } from "node:child_process";
import { parseDate } from "chrono-node";

const TARGET = 20;
const NOW = "2026-03-11T10:30:00Z";
const ROUNDS = 30;
const CALLS = 200;
const PHRASES = [
  "tomorrow",
  "yesterday at noon",
  "Friday",
  "next Monday at 3pm",
  "Tuesday next week",
  "tonight at 8:30",
  "in 45 minutes",
  "three weeks ago",
  "2 days after tomorrow",
  "September 5th",
  "17 August 2027",
  "Monday, June 1, 2026 4:15 PM",
  "12/25/2026",
  "tomorrow 9am EDT",
  "2026-07-01T12:00:00+02:00",
  "Wed, 01 Jul 2026 12:00:00 +0200",
];

/**
 * The nanoseconds that chrono-node takes in its best round, and the date that it reads.
 * @param {string} phrase
 */
function theirs(phrase) {
  const now = new Date(NOW);
  const read = () => parseDate(phrase, now, { forwardDate: true });
  const rounds = Array.from({ length: ROUNDS }, () => {
    const began = process.hrtime.bigint();
    for (let call = 0; call < CALLS; call++) read();
    return Number(process.hrtime.bigint() - began) / CALLS;
  });
  return { nanoseconds: Math.min(...rounds), date: read()?.toISOString().slice(0, 10) };
}

process.env.TZ = "UTC";
const cargo = "run -q --release -p dayshift-time --example bench_phrases".split(" ");
const lines = execFileSync("cargo", [...cargo, NOW, ...PHRASES], {
  cwd: new URL("../../..", import.meta.url),
  encoding: "utf8",
}).split("\n");

/** @param {number} nanoseconds */
const micros = (nanoseconds) => `${(nanoseconds / 1000).toFixed(2)} µs`.padStart(12);

// Node compiles hot code as it runs, so every phrase has a turn before any is timed.
PHRASES.forEach(theirs);
console.log("".padEnd(34) + "dayshift".padStart(12) + "chrono-node".padStart(12));
const ratios = PHRASES.map((phrase, index) => {
  const [ours, date] = lines[index].split(" ");
  const other = theirs(phrase);
  if (date !== other.date) throw new Error(`"${phrase}" is ${date} here and ${other.date} there`);
  const ratio = other.nanoseconds / Number(ours);
  const times = micros(Number(ours)) + micros(other.nanoseconds);
  console.log(phrase.padEnd(34) + times + `${ratio.toFixed(0)}x`.padStart(7));
  return ratio;
});
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`geometric mean ${mean.toFixed(0)}x (target ${TARGET}x)`);
process.exitCode = Number(mean < TARGET);
