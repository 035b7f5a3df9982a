ui_sources += files(
  'hl-blank-model.c',
  'hl-canvas.c',
  'hl-column-box.c',
  'hl-file-chooser.c',
  'hl-legend-bar.c',
  'hl-note-bar.c',
  'hl-pane-size.c',
  'hl-picture-canvas.c',
  'hl-table-cell.c',
  'hl-table.c',
  'hl-theme.c',
  'hl-wrap-box.c',
)
