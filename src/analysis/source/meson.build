analysis_sources += files(
  'hl-branch.c',
  'hl-branch-table.c',
  'hl-line-table.c',
)
