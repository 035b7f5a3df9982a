analysis_sources += files(
  'hl-call-rows.c',
  'hl-event-costs.c',
)
