ui_sources += files(
  'hl-timeline-canvas.c',
  'hl-timeline-input.c',
  'hl-timeline-view.c',
)
views += 'timeline'
