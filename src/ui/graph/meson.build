ui_sources += files(
  'hl-call-site.c',
  'hl-canvas-view.c',
  'hl-flame-canvas.c',
  'hl-flame-view.c',
  'hl-graph-canvas.c',
  'hl-graph-cursor.c',
  'hl-graph-request.c',
  'hl-graph-view.c',
  'hl-stack-tools.c',
  'hl-stacks-view.c',
  'hl-time-view.c',
  'hl-tree-view.c',
)
views += ['graph', 'stacks']
