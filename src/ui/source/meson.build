ui_sources += files(
  'hl-inlined-popover.c',
  'hl-listing-canvas.c',
  'hl-listing-input.c',
  'hl-source-files.c',
  'hl-source-view-actions.c',
  'hl-source-view-controls.c',
  'hl-source-view.c',
)

views += 'source'
