// Loaded by each Node that a check starts. It logs the results of vitest and jest for
// runners/probes.py. Both pass every run through a sequencer, and listening there leaves the
// project's own reporters as they are.
"use strict";

const fs = require("fs");
const Module = require("module");
const { pathToFileURL } = require("url");

const log = process.env.WORKBENCH_ROLL;
const LINTER = /\/node_modules\/(?:eslint|prettier|oxlint|standard|xo|@biomejs\/biome)\//;
const LONGEST_FAILURE = 4000;

function leftOut() {
  const listing = process.env.WORKBENCH_LEAVE_OUT;
  return listing ? JSON.parse(fs.readFileSync(listing, "utf8")) : { files: [], tests: [] };
}

// A runner that is given no file fails, so one always stays.
function chosen(files, pathOf) {
  const skipped = new Set(leftOut().files);
  const kept = files.filter((file) => !skipped.has(pathOf(file)));
  return kept.length ? kept : files.slice(0, 1);
}

function write(runner, cases) {
  const uses = new Map();
  const lines = cases.map(({ status, place, title, failure = "", project }) => {
    let name = title.map((part) => ` > ${part}`).join("");
    if (project && title.length) name += ` [${project}]`;
    const count = (uses.get(place + name) || 0) + 1;
    uses.set(place + name, count);
    if (count > 1) name += ` (${count})`;
    const line = { runner, status, place, name, title, failure: failure.slice(0, LONGEST_FAILURE) };
    // Through a buffer, which replaces half a surrogate pair.
    const whole = (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value);
    return JSON.stringify(line, whole) + "\n";
  });
  try {
    fs.appendFileSync(log, lines.join(""));
  } catch {
    // The check emptied the temporary folder. Its output is read instead.
  }
}

function vitestCases(task, file, title) {
  const result = task.result || {};
  const failure = (result.errors || []).map((error) => error.message).join("\n");
  const found = { place: file.filepath, project: file.projectName, title, failure };
  if (!task.tasks) {
    return [{ ...found, status: { pass: "passed", fail: "failed" }[result.state] || "skipped" }];
  }
  const inside = task.tasks.flatMap((each) => vitestCases(each, file, [...title, each.name]));
  if (!failure) return inside;
  return [...inside, { ...found, status: title.length ? "failed" : "unloaded" }];
}

function skipVitestTests(vitest) {
  const titles = leftOut().tests.map(([, ...title]) => title.join(" "));
  if (!titles.length || vitest.config.testNamePattern) return;
  const escaped = titles.map((title) => title.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const pattern = new RegExp(`^(?! ?(?:${escaped.join("|")})$)`);
  for (const { config } of [vitest, ...(vitest.projects || [])]) config.testNamePattern = pattern;
}

async function followVitest(folder) {
  const { BaseSequencer } = await import(pathToFileURL(`${folder}/dist/node.js`).href);
  const sort = BaseSequencer.prototype.sort;
  let vitest;
  BaseSequencer.prototype.sort = function (files) {
    vitest = this.ctx;
    skipVitestTests(vitest);
    const pathOf = (file) => file.moduleId || file[1];
    return sort.call(this, chosen(files, pathOf));
  };
  process.on("exit", () => {
    const files = vitest ? vitest.state.getFiles() : [];
    const cases = files.flatMap((file) => vitestCases(file, file, []));
    write("vitest", cases);
  });
}

function jestCases(file) {
  const place = file.testFilePath;
  if (file.testExecError) {
    return [{ status: "unloaded", place, title: [], failure: file.testExecError.message }];
  }
  return file.testResults.map((test) => ({
    status: ["passed", "failed"].includes(test.status) ? test.status : "skipped",
    place,
    project: file.displayName && file.displayName.name,
    title: [...test.ancestorTitles, test.title],
    failure: test.failureMessages.join("\n").split(/\n +at /)[0],
  }));
}

function followJest(Sequencer) {
  const { sort, cacheResults } = Sequencer.prototype;
  Sequencer.prototype.sort = function (files) {
    // A runner that a test starts is no part of this run.
    delete process.env.WORKBENCH_ROLL;
    const pathOf = (file) => file.path;
    return sort.call(this, chosen(files, pathOf));
  };
  Sequencer.prototype.cacheResults = function (files, results) {
    write("jest", results.testResults.flatMap(jestCases));
    return cacheResults.call(this, files, results);
  };
}

function waitForJest() {
  const load = Module.prototype.load;
  Module.prototype.load = function (file) {
    load.call(this, file);
    if (file.endsWith("/@jest/test-sequencer/build/index.js")) followJest(this.exports.default);
  };
}

if (log && require("worker_threads").isMainThread) {
  const script = process.argv[1] || "";
  const real = fs.existsSync(script) ? fs.realpathSync(script) : "";
  const vitest = real.match(/^(.*\/vitest)\/(?:vitest\.mjs|dist\/cli\.js)$/);
  if (process.env.WORKBENCH_ONLY_TESTS && LINTER.test(real)) {
    process.exit(0);
  } else if (vitest) {
    delete process.env.WORKBENCH_ROLL;
    // A version that is laid out otherwise still runs, and its tests are counted.
    followVitest(vitest[1]).catch(() => {});
  } else {
    waitForJest();
  }
}
