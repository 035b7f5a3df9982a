ui_sources += files(
  'hl-heat-actions.c',
  'hl-heat-canvas.c',
  'hl-heat-path-bar.c',
  'hl-heat-toolbar.c',
  'hl-heat-view.c',
  'hl-timeline-canvas.c',
  'hl-timeline-input.c',
  'hl-timeline-view.c',
)

views += ['heat', 'timeline']
