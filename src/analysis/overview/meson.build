analysis_sources += files(
  'hl-call-chain.c',
  'hl-call-sites.c',
  'hl-causers.c',
  'hl-evidence.c',
  'hl-lock-holders.c',
  'hl-lone-work.c',
  'hl-memory-table.c',
  'hl-roles.c',
  'hl-run-times.c',
  'hl-summary.c',
  'hl-thread-work.c',
  'hl-waits.c',
)
