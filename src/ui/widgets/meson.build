ui_sources += files(
  'hl-column-box.c',
  'hl-file-chooser.c',
  'hl-pane-size.c',
  'hl-plain-text.c',
  'hl-table-cell.c',
  'hl-table.c',
  'hl-wrap-box.c',
)
