ui_sources += files(
  'hl-branch-list.c',
  'hl-branches-view.c',
  'hl-fitted-list.c',
  'hl-loop-list.c',
  'hl-ranking.c',
)
views += 'branches'
