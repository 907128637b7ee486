# A yes-or-no decision on the mock backend, which stands in for a model while you write the contract.
# The cases and their labels are model-written.
schema_version: "0.1"

decision:
  name: is_spam
  type: noul
  description: Is this comment spam?
  labels: [spam, ham] # The positive label comes first.

backend:
  provider: mock
  rules: # The first rule whose text occurs in the input answers.
    - { contains: click here, probabilities: { spam: 0.95, ham: 0.05 } }
    - { contains: you have won, probabilities: { spam: 0.95, ham: 0.05 } }
    - { contains: free, probabilities: { spam: 0.75, ham: 0.25 } }
  default: { spam: 0.1, ham: 0.9 }

# A table whose columns have other names.
dataset:
  path: comments.csv
  columns: { input: comment, expected: verdict }
  id_from: input

requirements:
  min_precision: { spam: 0.8 } # Hiding a real comment is the costly mistake.
  min_recall: { spam: 0.7 }
  min_roc_auc: 0.85

properties:
  letter_case: { max_flip_rate: 0 } # Holds: rules ignore case.
  typo: { level: warning, max_flip_rate: 0 } # Breaks: one slip gets past a keyword.
