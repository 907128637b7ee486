# Gates on a ticket router's production log. No model is called, so there is no backend.
schema_version: "0.1"
decision:
  name: ticket_team
  type: choice
  options: [billing, shipping, technical]
evaluation:
  confidence_threshold: 0.8
production:
  segments: [locale, channel]
  min_segment_size: 50
  window: day
  requirements:
    min_accuracy: 0.85
    max_ece: 0.08
    max_latency_p95_ms: 200
  warnings:
    max_fallback_rate: 0.2
  segment_requirements:
    min_accuracy: 0.8
