analysis_sources += files(
  'hl-call-chain.c',
  'hl-summary.c',
  'hl-thread-load.c',
)
