model_sources += files(
  'hl-callgrind-requests.c',
  'hl-record-plan.c',
  'hl-recorder.c',
  'hl-recordings.c',
)
