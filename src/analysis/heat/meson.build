analysis_sources += files(
  'hl-dumps.c',
  'hl-heat-buckets.c',
  'hl-heat-columns.c',
  'hl-heat-grid.c',
  'hl-heat-query.c',
  'hl-heat-table-build.c',
  'hl-heat-table.c',
  'hl-sample-listing.c',
)
