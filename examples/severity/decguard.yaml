# A score with ordered levels and an object input, on the mock backend.
# The cases and their labels are model-written.
schema_version: "0.1"

decision:
  name: incident_severity
  type: score
  description: How severe is this incident?
  levels: [low, medium, high, critical] # Lowest first.

backend:
  provider: mock
  rules: # An object is matched as compact JSON with sorted keys.
    - { contains: data loss, probabilities: { low: 0, medium: 0.05, high: 0.1, critical: 0.85 } }
    - { contains: is down, probabilities: { low: 0, medium: 0.05, high: 0.25, critical: 0.7 } }
    - { contains: fail, probabilities: { low: 0.05, medium: 0.15, high: 0.7, critical: 0.1 } }
    - { contains: slow, probabilities: { low: 0.15, medium: 0.7, high: 0.15, critical: 0 } }
  default: { low: 0.75, medium: 0.2, high: 0.05, critical: 0 }

dataset: cases.jsonl

# One level off is a smaller mistake than three, which accuracy does not see.
requirements:
  max_ordinal_mae: 0.4
  min_quadratic_kappa: 0.75
  min_recall: { critical: 0.75 }

properties:
  # More users affected must never lower the expected level. The mock ignores the number, so this holds.
  monotonic: { field: users_affected, deltas: [10, 1000] }
  key_order: { max_tv_distance: 0 }
