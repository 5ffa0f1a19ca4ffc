#!/usr/bin/env node
// Compare Dayshift's patterns with date-fns on seeded random moments, zones and patterns.
//
//   ./dev differential date-fns [CASES]
//   ./dev differential date-fns --vectors \
//     > crates/dayshift-time/src/pattern/date-fns.tsv

import { format } from "date-fns";
import { formatInTimeZone } from "date-fns-tz";
import { callAll } from "../batch.mjs";

/** @typedef {{ millis: number, zone: string, pattern: string }} Case */

const REFUSED = "(refused)";

// Zones whose rules have not changed of late, so that Node's copy agrees with Dayshift's.
const ZONES = `UTC America/New_York America/Los_Angeles America/St_Johns America/Sao_Paulo
  Europe/London Europe/Dublin Europe/Berlin Asia/Kolkata Asia/Kathmandu Asia/Tokyo
  Australia/Lord_Howe Pacific/Auckland Pacific/Marquesas`.split(/\s+/);

const TOKENS = [
  ...[..."GyYRuQqMLwIdDEeciabBhHKkmsSXxOtTPp"].flatMap((letter) =>
    [1, 2, 3, 4, 5, 6, 7].map((width) => letter.repeat(width)),
  ),
  ...[..."yYQqMLwIdDecihHKkms"].map((letter) => `${letter}o`),
  ...["Pp", "PPpp", "PPPppp", "PPPPpppp", "PPPp", "A", "Z", "Eo", "ddo"],
];
const ZONE_NAMES = ["z", "zzz", "zzzz"];
const LITERALS = [" ", "-", ", ", "年", " 1_", " '' ", " 'at' ", " 'o''clock' ", " 'é' ", "[]"];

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

/**
 * A moment from 1990 to 2037. One in three is near New Year, where week numbers are hard.
 * @param {string} pattern
 * @returns {Case}
 */
function caseFor(pattern) {
  const day = below(3) ? below(365) : below(14) - 7;
  const millis = Date.UTC(1990 + below(48), 0, day, 0, 0, 0, below(86_400_000));
  return { millis, zone: pick(ZONES), pattern };
}

/**
 * Every token by itself, every zone's names, and then random patterns up to `count`.
 * @param {number} count
 */
function cases(count) {
  const all = TOKENS.map(caseFor);
  all.push(...ZONES.flatMap((zone) => ["zzz", "zzzz"].map((z) => ({ ...caseFor(z), zone }))));
  while (all.length < count) {
    const parts = Array.from({ length: 1 + below(4) }, () => pick(TOKENS) + pick(LITERALS));
    all.push(caseFor(below(10) ? parts.join("") + pick(["", "", "'open"]) : pick(ZONE_NAMES)));
  }
  return all;
}

/** @param {Case} item */
function expected({ millis, zone, pattern }) {
  // Only date-fns-tz names zones. All else is date-fns itself, running in the zone.
  if (ZONE_NAMES.includes(pattern)) return formatInTimeZone(millis, zone, pattern);
  process.env.TZ = zone;
  try {
    return format(millis, pattern);
  } catch {
    return REFUSED;
  }
}

/**
 * @param {Case[]} all
 * @returns {string[]}
 */
function answers(all) {
  const inputs = all.map(({ millis, zone, pattern }) => {
    const time = new Date(millis).toISOString();
    return { time, timezone: zone, format: "custom", custom_format: pattern };
  });
  return callAll("format_time", inputs).map((answer) => (answer ? answer.formatted : REFUSED));
}

// date-fns prints a paragraph for each use of `D` or `Y`.
console.warn = () => {};

const argument = process.argv[2] ?? "20000";
if (argument === "--vectors") {
  for (const item of cases(500)) {
    console.log([item.millis, item.zone, item.pattern, expected(item)].join("\t"));
  }
} else {
  const all = cases(Number(argument));
  const got = answers(all);
  const differing = all
    .map((item, at) => ({ ...item, expected: expected(item), got: got[at] }))
    .filter((item) => item.expected !== item.got);
  for (const item of differing.slice(0, 20)) console.log(JSON.stringify(item));
  console.log(`${all.length - differing.length} of ${all.length} agree with date-fns`);
  process.exitCode = differing.length ? 1 : 0;
}
