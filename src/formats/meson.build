formats_sources = files(
  'hl-batches.c',
  'hl-file-sequence.c',
  'hl-foreign-files.c',
  'hl-formats.c',
  'hl-reader.c',
)

subdir('input')
subdir('common')

# Readers are tried in this order.
subdir('pack')
subdir('jfr')
subdir('pstats')
subdir('heaptrack')
subdir('massif')
subdir('dhat')
subdir('heapprofile')
subdir('speedscope')
subdir('trace')
subdir('v8')
subdir('coverage')
subdir('callgrind')
subdir('kuroko')
subdir('jikes')
subdir('perf')
subdir('pprof')
subdir('folded')
subdir('symbian')
subdir('remarks')
subdir('writers')

formats_needs = [profile_dep, binary_dep, gio_dep, zlib_dep, archive_dep, zstd_dep,
  math_dep, nanopb_dep, yajl_dep]
formats_dep = declare_dependency(
  link_with: static_library('hl-formats', formats_sources, dependencies: formats_needs),
  dependencies: formats_needs,
)
