charts_sources += files(
  'hl-branch-cells.c',
  'hl-branch-chart.c',
  'hl-branch-words.c',
  'hl-flow-layout.c',
  'hl-flow-paint.c',
  'hl-highlighter.c',
  'hl-label.c',
  'hl-listing-arcs.c',
  'hl-listing-chart.c',
  'hl-listing-notes.c',
  'hl-listing-painter.c',
  'hl-listing-words.c',
)
