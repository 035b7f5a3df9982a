analysis_sources += files(
  'hl-call-changes.c',
  'hl-comparison-result.c',
  'hl-comparison.c',
  'hl-event-changes.c',
  'hl-inlining-moves.c',
  'hl-line-changes.c',
  'hl-noise.c',
  'hl-run-costs.c',
)
