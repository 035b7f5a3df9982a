analysis_sources += files(
  'hl-branch-change.c',
  'hl-branch-survey.c',
  'hl-cold-parts.c',
  'hl-loop-change.c',
  'hl-loop-order.c',
  'hl-loop-survey.c',
  'hl-loops.c',
  'hl-machine-loops.c',
  'hl-source-loops.c',
  'hl-statements.c',
)
