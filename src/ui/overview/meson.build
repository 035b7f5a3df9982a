views += 'overview'
ui_sources += files(
  'hl-overview-rows.c',
  'hl-overview-view.c',
  'hl-tile-row.c',
)
