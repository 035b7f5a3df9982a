ui_sources += files(
  'hl-calls-panel.c',
  'hl-events-panel.c',
  'hl-function-list.c',
  'hl-sidebar.c',
)
