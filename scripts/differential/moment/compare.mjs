#!/usr/bin/env node
// Compare `parse_time` with moment's strict parser on seeded random formats. One text in three
// has a digit changed or a character dropped, so that refusals are compared too.
//
//   ./dev differential moment [CASES]

import moment from "moment";
import { callAll } from "../batch.mjs";

/** @typedef {{ text: string, format: string }} Case */

const REFUSED = "(refused)";
const NOW = "2026-03-11T10:30:00Z";

const YEARS = ["YYYY", "YYYY", "YY", "Y", "YYYYYY", "y N", "yyyy NNNN"];
const MONTHS = ["M", "MM", "MMM", "MMMM"];
const DAYS = ["D", "DD", "Do"];
const WEEKDAYS = ["dd", "ddd", "dddd", "d"];
const OTHER_DATES = `L|l|LL|ll|YYYYMMDD|YYYY-DDDD|YYYY DDD|GGGG-[W]WW-E|GG W|gggg ww e|gg w ddd
  |YYYY [Q]Q|YYYY-MM|YYYY|MMM D|Do|ddd`.split(/\s*\|/);
const TIMES = `HH:mm|H:m:s|HHmmss|Hmm|Hmmss|hmm a|hmmss A|h:mm a|hh.mm.ss A|ha|kk:mm|k|LT|LTS
  |HH:mm:ss.S|HH:mm:ss.SS|HH:mm:ss,SSS|HH:mm:ss.SSSSSS`.split(/\s*\|/);
const WHOLE = ["LLL", "lll", "LLLL", "llll", "X", "x"];

let seed = 1;

/** @param {number} limit */
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/** @param {string[]} choices */
function pick(choices) {
  return choices[below(choices.length)];
}

function randomFormat() {
  if (!below(12)) return pick(WHOLE);
  const parts = [pick(MONTHS), pick(DAYS)];
  if (below(2)) parts.reverse();
  parts.splice(below(3), 0, pick(YEARS));
  const weekday = below(4) ? "" : `${pick(WEEKDAYS)}, `;
  const date = below(3) ? weekday + parts.join(pick(["/", " ", ". ", ", "])) : pick(OTHER_DATES);
  if (!below(4)) return date;
  // Without a year, the two would also have to agree on whose "today" an offset implies.
  const offset = /[YyGgLl]/.test(date) ? pick(["", "", " Z", " ZZ"]) : "";
  return date + pick([" ", " [at] ", "_"]) + pick(TIMES) + offset;
}

/** @returns {Case} */
function randomCase() {
  const format = randomFormat();
  const day = below(3) ? below(365) : below(14) - 7;
  const millis = Date.UTC(1950 + below(120), 0, day, 0, 0, 0, below(86_400_000));
  const offset = format.includes("Z") ? (below(97) - 44) * 15 : 0;
  // moment takes an offset below 16 as hours.
  const text = moment
    .utc(millis)
    .utcOffset(Math.abs(offset) < 16 ? 0 : offset)
    .format(format);
  if (below(3)) return { text, format };
  const at = below(text.length);
  const changed = /\d/.test(text[at]) && below(2) ? String(below(10)) : "";
  return { text: (text.slice(0, at) + changed + text.slice(at + 1)).trim() || text, format };
}

/** @param {Case} item */
function expected({ text, format }) {
  const read = moment.utc(text, format, true);
  return read.isValid() && Math.abs(read.year()) < 9999 ? read.toISOString() : REFUSED;
}

/**
 * @param {Case[]} all
 * @returns {string[]}
 */
function answers(all) {
  const inputs = all.map(({ text, format }) => {
    return { text, input_format: format, timezone: "UTC", reference: NOW };
  });
  return callAll("parse_time", inputs).map((answer) => (answer ? answer.iso : REFUSED));
}

/**
 * Why the two differ on purpose, if they do.
 * @param {Case} item
 * @param {string} ours
 * @param {string} theirs
 */
function knownDifference({ text, format }, ours, theirs) {
  if (theirs === REFUSED) {
    const lenient = moment.utc(text, format);
    const isPadded = /(^|\D)0\d/.test(text) && lenient.isValid() && lenient.toISOString() === ours;
    if (isPadded) return "a one-letter token takes a leading zero here";
    const offset = Number(/[+-]\d\d:?\d\d$/.exec(text)?.[0].replace(":", ""));
    if (offset > 1400 || offset < -1200) return "an offset may be up to 24 hours here";
    if (/:60|60(\D|$)/.test(text) && ours.includes(":59.")) return "a leap second is read here";
  }
  return undefined;
}

const count = process.argv[2] ?? "20000";
moment.now = () => Date.parse(NOW);
const all = Array.from({ length: Number(count) }, randomCase);
/** @type {Map<string, number>} */
const tally = new Map();
answers(all).forEach((ours, index) => {
  const item = all[index];
  const theirs = expected(item);
  const same = ours === REFUSED ? "both refuse" : "the same moment";
  const outcome = ours === theirs ? same : (knownDifference(item, ours, theirs) ?? "UNEXPLAINED");
  tally.set(outcome, (tally.get(outcome) ?? 0) + 1);
  if (outcome === "UNEXPLAINED") console.log(JSON.stringify({ ...item, ours, theirs }));
});
for (const [outcome, times] of tally) console.log(`${String(times).padStart(7)} ${outcome}`);
process.exitCode = Number(tally.has("UNEXPLAINED"));
