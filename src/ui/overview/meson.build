views += 'overview'
ui_sources += files(
  'hl-overview-chart.c',
  'hl-overview-rows.c',
  'hl-overview-view.c',
)
