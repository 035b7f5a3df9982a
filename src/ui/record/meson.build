ui_sources += files(
  'hl-process-chooser.c',
  'hl-profiler-list.c',
  'hl-record-actions.c',
  'hl-record-dialog.c',
  'hl-recording-window.c',
)
