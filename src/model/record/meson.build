model_sources += files(
  'hl-record-plan.c',
  'hl-recorder.c',
  'hl-recordings.c',
)
