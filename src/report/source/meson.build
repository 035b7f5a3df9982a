report_sources += files(
  'hl-listing-words.c',
)
