views += 'overview'
ui_sources += files(
  'hl-column-box.c',
  'hl-overview-chart.c',
  'hl-overview-rows.c',
  'hl-overview-view.c',
)
