analysis_sources += files(
  'hl-jump-arcs.c',
  'hl-line-table.c',
  'hl-listing-draft.c',
  'hl-listing-inlined.c',
  'hl-listing-remarks.c',
  'hl-listing-rows.c',
  'hl-listing-search.c',
  'hl-listing-vanished.c',
  'hl-listing.c',
  'hl-own-lines.c',
  'hl-with-calls.c',
)
