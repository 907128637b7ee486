import { openSuite, readAuditTable } from "@decguard/audit/internal";
import { describe, expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { audit, draws, findingOf, settingsOf, times } from "./support.js";

// The expected figures are from NumPy and scikit-learn on these same rows. Intervals are from finite differences in
// each row's weight, which need no formula for its influence.
const column = (make) => times(600, (row) => make((k) => ((row * row * k + row * 37 * k * k) % 1009) / 1009, row % 2));
const common = { weights: times(600, (row) => 1 + (row % 4)), protected: { group: column((_, group) => `g${group}`) } };
const chance = (p) => (Math.round(100 * p) / 100) * 0.98 + 0.01;
const CLASSES = {
  ...common,
  expected: column((u) => Number(u(3) < u(5))),
  champion: column((u) => chance(0.9 * u(5) + 0.1 * u(7))),
  predicted: column((u, group) => chance(0.5 * u(5) + 0.3 * u(11) + 0.2 * group)),
};
const lossOf = (u) => 10 + Math.floor(40 * u(5));
const AMOUNTS = {
  ...common,
  expected: column((u) => lossOf(u) * 2 * u(3)),
  champion: column((u) => lossOf(u) + 4 * u(7)),
  predicted: column((u, group) => Math.floor(lossOf(u) * (0.6 + 0.8 * u(11) + 0.2 * group))),
  expectedLoss: column(lossOf),
};

const near = (value, digits = 6) => expect.closeTo(value, digits);
const both = (champion, challenger) => ({ champion: near(champion), challenger: near(challenger) });
const reachOf = ({ interval: [low, high] }) => (high - low) / 2;
const swapped = (context) => ({ ...context, champion: context.predicted, predicted: context.champion });
const compared = (context, config = {}) => audit(context, { only: ["comparison"], ...config });
const flagsOf = (findings) => Object.fromEntries(findings.map(({ check, flag }) => [check, flag]));

describe("figures equal an independent computation", () => {
  test.each([
    ["roc_auc", 0.842788215, 0.729311853],
    ["average_precision", 0.848401081, 0.740829355],
    ["accuracy", 0.759333333, 0.669333333],
    ["balanced_accuracy", 0.759372511, 0.669480316],
    ["f1", 0.762343647, 0.686075949],
    ["nll", 0.493623744, 0.60612464],
    ["brier", 0.326919459, 0.421192979],
  ])("a classifier's %s", async (metric, champion, challenger) => {
    const { metadata } = await findingOf("challenger_performance", CLASSES, { metric });
    const value = Math.abs(champion - challenger);
    expect(metadata).toMatchObject({ ...both(champion, challenger), value: near(value), limit: near(champion / 100) });
    expect(metadata.champion_metrics[metric]).toBeCloseTo(champion, 6);
  });

  test("the weighted, paired intervals of the AUC and of accuracy", async () => {
    expect(reachOf((await findingOf("challenger_performance", CLASSES)).metadata)).toBeCloseTo(0.039386427, 6);
    const { metadata } = await findingOf("challenger_performance", CLASSES, { metric: "accuracy" });
    expect(metadata.interval).toEqual([near(0.048513244), near(0.130769625)]);
  });

  test.each([
    ["rmse", 18.446525036, 20.323971926, 0.9069778],
    ["mae", 14.578778989, 15.54422002, 0.6835719],
    ["r2", 0.273731041, 0.118371697, 0.0838566],
    ["poisson_deviance", 11.413265988, 13.081289751, 0.852949],
    ["gini", 0.215440427, 0.194669674, 0.0174377],
  ])("a regression's %s", async (metric, champion, challenger, reach) => {
    const { metadata, flag } = await findingOf("challenger_performance", AMOUNTS, { metric });
    expect(metadata).toMatchObject(both(champion, challenger));
    expect(reachOf(metadata)).toBeCloseTo(reach, 6);
    expect(flag).toBe("CHALLENGER_PERFORMANCE_RISK");
  });

  test("scores within groups", async () => {
    const { metadata } = await findingOf("subgroup_regression", CLASSES);
    expect(metadata).toMatchObject({ attribute: "group", group: "g1" });
    expect(metadata.by_group).toMatchObject([both(0.833169489, 0.79356763), both(0.84989402, 0.786117549)]);
  });

  test("the gaps of both models", async () => {
    const rates = await findingOf("fairness_delta", CLASSES);
    expect(rates).toMatchObject({ flag: "FAIRNESS_DELTA_RISK", metadata: { measure: "fpr", attribute: "group" } });
    const gaps = [both(0.029444444, 0.407777778), both(0.012261978, 0.399819205), both(0.005828249, 0.463436845)];
    expect(rates.metadata.gaps).toMatchObject(gaps);
    const amounts = [both(0.02882562, 0.177958419), both(0.039696988, 0.00119615), both(0.088288669, 0.136199032)];
    expect((await findingOf("fairness_delta", AMOUNTS)).metadata.gaps).toMatchObject(amounts);
  });

  test("churn and dislocation", async () => {
    expect((await findingOf("decision_churn", CLASSES)).metadata).toMatchObject({
      value: near(0.158),
      newly_correct: near(0.068),
    });
    expect((await findingOf("prediction_dislocation", AMOUNTS)).metadata).toMatchObject({
      value: near(0.210666667),
      falls: near(0.16),
      by_group: [{ rises: near(0.063333333) }, { rises: near(0.308888889) }],
    });
  });

  test("the Gini, its best, its interval and its curve", async () => {
    const { metadata } = await findingOf("risk_discrimination", AMOUNTS);
    expect(metadata).toMatchObject({ value: near(0.194669674), best_gini: near(0.397307533), comparison: ">=" });
    expect(reachOf(metadata)).toBeCloseTo(0.0305146, 6);
    const points = [0, 25, 50, 100].map((step) => metadata.lorenz[step]);
    expect(points).toEqual([
      [0, 0],
      [0.25, 0.138217],
      [0.5, 0.344608],
      [1, 1],
    ]);
  });

  test("the gaps in the loss ratio and in a contribution, which a base value does not dilute", async () => {
    expect((await findingOf("loss_ratio_parity", AMOUNTS)).metadata.value).toBeCloseTo(0.208766563, 6);
    const attributions = {
      a: column((u, group) => u(7) - 0.5 + group),
      b: column((u) => u(13) - 0.5),
      start: column(() => 30),
    };
    const { metadata } = await findingOf("attribution_gap", { ...AMOUNTS, attributions });
    expect(metadata).toMatchObject({ attribute: "group", feature: "a", value: near(2.06605585) });
  });
});

describe("challenger_performance", () => {
  const flagOf = async (context, settings) => (await findingOf("challenger_performance", context, settings)).flag;

  test("is a risk past the margin, uncertain around it and fine within it", async () => {
    const flags = await Promise.all([0.05, 0.11, 0.2].map((margin) => flagOf(CLASSES, { margin })));
    expect(flags).toEqual(["CHALLENGER_PERFORMANCE_RISK", "UNCERTAIN", "OK"]);
  });

  test("with superior, an equal model is a risk and a better one is not", async () => {
    const equal = { ...AMOUNTS, champion: AMOUNTS.predicted };
    expect(await flagOf(equal, {})).toBe("OK");
    expect(await flagOf(equal, { superior: true })).toBe("CHALLENGER_PERFORMANCE_RISK");
    expect(await flagOf(swapped(AMOUNTS), { superior: true })).toBe("OK");
  });

  test("a guardrail catches what the main metric cannot see, also within groups", async () => {
    const halved = { ...CLASSES, predicted: CLASSES.champion.map((p) => p / 2) };
    const found = async (guardrails) => {
      const findings = await compared(halved, { checks: { challenger_performance: { margin: 0.05, guardrails } } });
      return findings
        .filter(({ metadata }) => metadata.metric)
        .map(({ flag, metadata }) => `${metadata.metric} ${flag}`);
    };
    expect(await found(["recall"])).toEqual([
      "roc_auc OK",
      "recall CHALLENGER_PERFORMANCE_RISK",
      "recall SUBGROUP_REGRESSION_RISK",
    ]);
    expect(await found({ brier: 0.9 })).toEqual(["roc_auc OK", "brier OK", "brier OK"]);
  });

  test("a metric that the models do not give fails, and says why", async () => {
    const finding = await findingOf("challenger_performance", CLASSES, { metric: "rmse" });
    expect(finding).toMatchObject({
      flag: "NOT_RUN",
      blocking: true,
      detail: expect.stringContaining("not for a binary task"),
    });
  });
});

test("the order of the rows changes no finding", async () => {
  const order = draws("order").shuffle(times(600, (row) => row));
  const moved = (list) => order.map((row) => list[row]);
  for (const { protected: attributes, ...lists } of [CLASSES, AMOUNTS]) {
    const config = { only: ["comparison", "risk_discrimination", "loss_ratio_parity"] };
    const shuffled = Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, moved(list)]));
    const findings = await audit({ ...shuffled, protected: { group: moved(attributes.group) } }, config);
    expect(findings).toEqual(await audit({ ...lists, protected: attributes }, config));
  }
});

test.each([
  ["gives labels, and the challenger probabilities", CLASSES, (p) => Number(p >= 0.5)],
  ['"ja" is not a label', CLASSES, () => "ja"],
  ["ranks backwards", CLASSES, (p) => 1 - p],
  ["no answer in 1 row, the first at row 8", CLASSES, (p, row) => (row === 7 ? null : p)],
  ["ranks backwards", AMOUNTS, (amount) => 64 - amount],
  ["on different scales", AMOUNTS, (amount) => 100 * amount],
])("a champion that is not comparable lets no comparison pass: %s", async (why, context, change) => {
  const [integrity, ...others] = await compared({ ...context, champion: context.champion.map(change) });
  expect(integrity).toMatchObject({ flag: "COMPARISON_INTEGRITY_RISK", detail: expect.stringContaining(why) });
  expect(others.map(({ flag }) => flag).sort()).toEqual(["NOT_APPLICABLE", ...times(4, () => "NOT_RUN")]);
});

test("a comparison that was asked for does not pass without a champion or a target", async () => {
  const statusOf = async (context, section) => {
    const settings = settingsOf({ only: ["comparison", "pii_leakage"], ...section });
    const suite = await openSuite(settings, { baseDir: "." });
    return (await suite.run({ inputs: column(() => "a"), ...context })).status;
  };
  const alone = { ...AMOUNTS, champion: undefined };
  const unlabelled = { ...AMOUNTS, champion: AMOUNTS.predicted, expected: undefined };
  expect(await statusOf(alone, {})).toBe("pass");
  expect(await statusOf(alone, { checks: { fairness_delta: { max_growth: 0.1 } } })).toBe("warn");
  expect(await statusOf(unlabelled, {})).toBe("warn");
  for (const context of [alone, unlabelled]) {
    expect(await statusOf(context, { checks: { challenger_performance: { margin: 1 } } })).toBe("fail");
    expect(await statusOf(context, { require: ["challenger_performance"] })).toBe("fail");
  }
});

test("risk_discrimination flags a model that does not rank, and not a small table", async () => {
  const flagOf = async (context, settings) => {
    const checks = settings ? { risk_discrimination: settings } : {};
    return flagsOf(await audit({ task: "regression", ...context }, { only: ["risk_discrimination"], checks }))
      .risk_discrimination;
  };
  const { expected, predicted } = AMOUNTS;
  expect(await flagOf({ expected, predicted: predicted.map(() => 30) })).toBe("RISK_DISCRIMINATION_RISK");
  expect(await flagOf({ expected, predicted: predicted.map((amount) => -amount) })).toBe("RISK_DISCRIMINATION_RISK");
  expect(await flagOf({ expected, predicted: column((u) => u(17)) })).toBe("UNCERTAIN");
  expect(await flagOf({ expected: expected.map((amount) => amount - 30), predicted })).toBe("NOT_APPLICABLE");
  const small = { expected: [1, 5, 2, 6], predicted: [2, 3, 4, 5] };
  expect([await flagOf(small), await flagOf(small, { blocking: true })]).toEqual(["OK", "UNCERTAIN"]);
});

describe("in a table", () => {
  async function read(content, section = {}) {
    const at = folder({ "t.csv": content });
    const settings = settingsOf({ target: "y", prediction: "new", champion: "old", ...section });
    return (await readAuditTable(at("t.csv"), { ...settings, statesThreshold: "threshold" in section }, at())).context;
  }

  test("the champion, the expected loss and the contributions are no features", async () => {
    const section = { expected_loss: "loss", attributions: "shap" };
    const context = await read("age,y,new,old,loss,shap_age\n30,1.5,2,3,4,-1\n40,2.5,3,4,,1\n", section);
    expect(context.inputs).toEqual([{ age: 30 }, { age: 40 }]);
    expect(context).toMatchObject({
      champion: { predicted: [3, 4] },
      expectedLoss: [4, null],
      attributions: { age: [-1, 1] },
    });
  });

  test("the champion is cut at the challenger's threshold, for its positive label", async () => {
    const { champion } = await read("y,new,old\ngood,0.9,0.4\nbad,0.1,0.2\n", { positive: "good", threshold: 0.3 });
    expect(champion.predicted).toEqual(["good", "bad"]);
  });

  test("neither model takes the other's probabilities", async () => {
    const many = await read("y,new,old,p_a,p_b,p_c\na,a,b,0.8,0.1,0.1\nb,b,b,0.1,0.8,0.1\nc,c,c,0.1,0.1,0.8\n");
    expect(many.champion).toEqual({ predicted: ["b", "b", "c"] });
    expect(many.probabilities).toHaveLength(3);
    const two = await read("y,new,proba_yes,proba_no\nyes,yes,0.9,0.1\nno,no,0.2,0.8\n", { champion: "proba_yes" });
    expect(two.probabilities).toBeUndefined();
    expect(two.champion.fault).toBe("the champion gives probabilities, and the challenger labels");
  });

  test.each([
    ["y,new,old\n1,0.9,\n0,0.1,0.2\n", "line 2: old: no prediction"],
    ["y,new,old\n1.5,2,NA\n2.5,3,4\n", 'line 2: old: "NA" is not a plain number'],
    ["y,new,old\n1,0.9,700\n0,0.1,500\n", "700 is not a probability"],
    ["y,new,old\na,a,a\nb,b,x\nc,c,c\n", '"x" is not a label'],
  ])("a champion that cannot be read is a finding: %#", async (content, why) => {
    expect((await findingOf("comparison_integrity", await read(content))).detail).toContain(why);
  });

  test.each([
    [{ champion: "older" }, 'no column "older"'],
    [{ champion: "new" }, "both the prediction and the champion"],
    [{ expected_loss: "new" }, "both the prediction and the expected loss"],
    [{ expected_loss: "loss" }, "the expected loss -4 is not a number from 0 up"],
    [{ attributions: "shap_" }, 'no column begins with "shap_"'],
  ])("%o is refused", async (section, message) => {
    await expect(read("y,new,old,loss\n1.5,2,3,-4\n2.5,3,4,4\n", section)).rejects.toThrow(message);
  });
});
