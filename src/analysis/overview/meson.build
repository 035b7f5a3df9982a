analysis_sources += files(
  'hl-findings.c',
  'hl-summary.c',
)
