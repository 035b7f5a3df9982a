ui_sources += files(
  'hl-calls-panel.c',
  'hl-cell-text.c',
  'hl-events-panel.c',
  'hl-function-columns.c',
  'hl-function-list.c',
  'hl-sidebar.c',
)
