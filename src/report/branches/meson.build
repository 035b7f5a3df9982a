report_sources += files(
  'hl-branch-cells.c',
  'hl-branch-words.c',
  'hl-loop-cells.c',
)
