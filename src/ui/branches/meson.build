ui_sources += files(
  'hl-branch-list.c',
  'hl-branches-view.c',
)
views += 'branches'
