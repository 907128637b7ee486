# Support-ticket routing on a real model: a sentence encoder that runs locally, with no key.
# The 100 cases and their labels are model-written.
schema_version: "0.1"

decision:
  name: ticket_team
  type: choice
  description: Which team should take this ticket?
  options: [billing, shipping, returns, account, technical]
  descriptions: # The model compares each ticket with these.
    billing: I have a question about a charge, payment, invoice or the price on my bill
    shipping: Where is my package? The delivery is late and tracking shows nothing
    returns: I want to return or exchange an item that is damaged or the wrong size
    account: I cannot log in to my account and need to reset my password
    technical: The app or website crashes, is slow or shows an error

backend:
  provider: embedding

dataset: cases.jsonl

evaluation:
  confidence_threshold: 0.7
  segment_by: [channel]

# Limits stand a little below what the model does today, to catch a change for the worse. With 100 cases the
# intervals are wide, and the report marks each gate that the data cannot settle.
requirements:
  min_accuracy: 0.8
  min_recall: 0.7 # For every team.
  min_segment_accuracy: 0.7 # For every channel.
  max_ece: 0.15
  min_coverage: 0.6
  max_accept_error_rate: 0.1

# Run by `decguard fuzz` and `decguard test --all`. The model breaks these, so they warn instead of failing.
properties:
  letter_case: { level: warning, styles: [upper, lower], max_flip_rate: 0.05 }
  typo: { level: warning, samples: 2, max_flip_rate: 0.05 }
  irrelevant_context: { level: warning, samples: 1, max_flip_rate: 0.05 }
  whitespace: { level: warning, samples: 1, max_flip_rate: 0.05 }

fuzz:
  max_minimized: 2
  max_minimize_calls: 30

# What the application does with an answer. See ../router-app.
policy:
  routes:
    - { when: { confidence_gte: 0.8 }, action: accept }
    - { when: { confidence_gte: 0.6 }, action: human_review } # An agent confirms the suggested team.
    - { action: abstain } # The ticket goes to the general queue.

# For `decguard check` on the application's log.
production:
  segments: [channel]
  warnings:
    max_abstention_rate: 0.25
