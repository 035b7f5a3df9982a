formats_sources += files(
  'hl-jfr-chunk.c',
  'hl-jfr-loads.c',
  'hl-jfr-marks.c',
  'hl-jfr-methods.c',
  'hl-jfr-names.c',
  'hl-jfr-reader.c',
  'hl-jfr-stacks.c',
  'hl-jfr-survey.c',
  'hl-jfr-turns.c',
)

readers += 'jfr'
