ui_sources += files(
  'hl-flame-canvas.c',
  'hl-flame-view.c',
  'hl-stack-tools.c',
  'hl-stacks-view.c',
  'hl-time-view.c',
  'hl-tree-view.c',
)
views += 'stacks'
