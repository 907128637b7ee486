import { chmodSync, writeFileSync } from "node:fs";
import { commandDriver, commandScrubber, scriptsOf } from "@decguard/backends/internal";
import { describe, expect, onTestFinished, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { isBrokenReply } from "../src/own-code/output-line.js";
import { TEAM } from "./support.js";

describe.skipIf(process.platform === "win32")("the scripts of a command", () => {
  function enterProject() {
    const at = folder({
      "svc/w.py": "",
      "src/pkg/__main__.py": "",
      "src/pkg/serve.py": "",
      "bin/serve": "#!/usr/bin/env python",
      "bin/built": "\x7fELF",
      plain: "import sys",
      "start.sh": "# not prepare.py\ncd svc\nexec python w.py",
      "prepare.py": "",
      "my model.py": "",
      log: "",
    });
    chmodSync(at("bin/built"), 0o755);
    const before = process.cwd();
    process.chdir(at());
    onTestFinished(() => process.chdir(before));
  }

  test.each([
    ["cd svc && python w.py", "svc/w.py"],
    ["cd svc&&python w.py 2>log", "svc/w.py"],
    ["sh -c 'cd svc; python w.py'", "svc/w.py"],
    ["uv run --directory svc w.py", "svc/w.py"],
    ["cd src && python -m pkg", "src/pkg/__main__.py"],
    ["PYTHONPATH=src python -m pkg.serve", "src/pkg/serve.py"],
    ["./bin/serve --log log", "bin/serve"],
    ["bin/built", "bin/built"],
    ["python3 plain", "plain"],
    ["python my\\ model.py", "my model.py"],
    ["python prepare.py&&python svc/w.py", "prepare.py", "svc/w.py"],
    ["sh start.sh", "start.sh", "svc/w.py"],
  ])("%s runs %s", (command, ...paths) => {
    enterProject();
    const before = scriptsOf(command);
    expect(before.map(({ path }) => path)).toEqual(paths);
    writeFileSync(paths.at(-1), "# edited", { flag: "a" });
    expect(scriptsOf(command)).not.toEqual(before);
  });
});

test.each([
  ["m --db 'Server=db;Uid=bob;Pwd=hunter2;Port=1'", "m --db 'Server=db;Uid=bob;Pwd=[redacted];Port=1'"],
  ['m "Server=db;Password=hunter 2;"', 'm "Server=db;Password=[redacted];"'],
  ["m -u bob:hunter2", "m -u bob:[redacted]"],
  ["m --user=bob:hunter2", "m --user=bob:[redacted]"],
  ["m --password hunter\\ two x", "m --password [redacted] x"],
  ["m pg://bob:hun@ter2@db/x", "m pg://bob:[redacted]@db/x"],
  ["m --password 1 --workers 1", "m --password [redacted] --workers 1"],
  ["TOKEN=a.c m --api-key='x' abc x", "TOKEN=[redacted] m --api-key='[redacted]' abc x"],
  ["m -u bob:pw pg://bob:p@db redis://:r@db", "m -u bob:[redacted] pg://bob:[redacted]@db redis://:[redacted]@db"],
  [
    "m -H 'Authorization: Bearer ab' 'Uid=ab;Pwd=ab'",
    "m -H 'Authorization: Bearer [redacted]' 'Uid=ab;Pwd=[redacted]'",
  ],
  ["docker run -u 1000:1000 m", "docker run -u 1000:1000 m"],
  ["python -u model.py", "python -u model.py"],
])("%s is recorded as %s", (command, recorded) => {
  expect(commandScrubber(command)(command)).toBe(recorded);
});

test("commands that differ in a short value are different models, though both are redacted", () => {
  const [english, german] = ["m --code en", "m --code de"].map((command) => commandDriver(command, { decision: TEAM }));
  expect(english.describe()).toEqual(german.describe());
  expect(english.identity()).not.toEqual(german.identity());
});

test.each([
  ['{"a": 0.9, "b": 0.1}', true],
  ['{"probs": {"a": 1, "b": 0}}', true],
  ['{"a": 1.0, "b": 0.0}', true],
  ['{"case_id": "c1", "result": 3}', true],
  ['{"label": "a", "score": 0.9}', true],
  ["[0.9, 0.1]", true],
  ['"a"', true],
  ['  "probabilities": {', true],
  ['  "a": 0.9,', true],
  ["loading weights", false],
  ['{"label2id": {"a": 0, "b": 1}}', false],
  ['    "a": 0,', false],
  ['{"level": "info", "msg": "ready"}', false],
  ['{"level": "info", "msg": "loading", "case_id": "c1"}', false],
])("whether %s ends the wait for a model to load: %s", (line, ends) => {
  expect(isBrokenReply(line, ["probabilities", "selected"], ["a", "b"])).toBe(ends);
});
