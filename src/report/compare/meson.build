report_sources += files(
  'hl-change-reasons.c',
  'hl-verdict-words.c',
)
