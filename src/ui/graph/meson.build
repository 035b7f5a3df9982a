ui_sources += files(
  'hl-call-site.c',
  'hl-graph-canvas.c',
  'hl-graph-cursor.c',
  'hl-graph-request.c',
  'hl-graph-view.c',
)
views += 'graph'
