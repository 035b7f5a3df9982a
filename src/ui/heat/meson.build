ui_sources += files(
  'hl-heat-actions.c',
  'hl-heat-canvas.c',
  'hl-heat-path-bar.c',
  'hl-heat-toolbar.c',
  'hl-heat-view.c',
)

views += 'heat'
