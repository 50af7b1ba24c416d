# Added to Kingfisher's own rules.
rules:
  - name: Hotpod agent key
    id: hotpod.agent-key
    pattern: '\b(hpk_[A-Za-z0-9_-]{43})'
    min_entropy: 4.0
    confidence: high
