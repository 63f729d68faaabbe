- id: bridgescore
  name: bridgescore
  description: Finds sentences that are off topic, out of order, repeated or garbled.
  entry: bridgescore explain --check
  language: python
  files: \.(md|markdown|mdx|qmd|[Rr]md|rst|tex)$
  require_serial: true # one process loads the model, and uses every core
