model_sources += files(
  'hl-blank-model.c',
  'hl-call-rows.c',
  'hl-event-costs.c',
  'hl-function-rows.c',
)
