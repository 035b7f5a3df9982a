ui_sources += files(
  'hl-flow-view.c',
)
