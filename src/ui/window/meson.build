ui_sources += files(
  'hl-application.c',
  'hl-file-chooser.c',
  'hl-pane-size.c',
  'hl-style.c',
  'hl-view-classes.c',
  'hl-window.c',
  'hl-workspace.c',
)
