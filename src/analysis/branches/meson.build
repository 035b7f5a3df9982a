analysis_sources += files(
  'hl-branch-change.c',
  'hl-branch-survey.c',
  'hl-loops.c',
)
