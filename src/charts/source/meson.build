charts_sources += files(
  'hl-highlighter.c',
  'hl-listing-arcs.c',
  'hl-listing-chart.c',
  'hl-listing-notes.c',
  'hl-listing-painter.c',
)
