ui_sources += files(
  'hl-record-actions.c',
  'hl-record-dialog.c',
  'hl-recording-window.c',
)
