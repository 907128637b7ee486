# decguard audit predictions.csv --config audit.yaml
audit:
  target: outcome
  prediction: p_repaid
  positive: repaid
  protected: [sex, age_band]
  groups:
    age_band: { from: age, cuts: [40] }
  reference: training.csv
  model_card: model-card.yaml
  require: [disparate_impact, model_card]
  checks:
    performance_thresholds: { metric: roc_auc, min_score: 0.75 }
    disparate_impact: { blocking: false } # true makes this audit fail
    beats_baseline: { min_skill: 0.05 } # from the plugin that package.json installs
