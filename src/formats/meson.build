formats_sources = files(
  'hl-archive.c',
  'hl-batches.c',
  'hl-decoder.c',
  'hl-file-sequence.c',
  'hl-formats.c',
  'hl-frame-name.c',
  'hl-input.c',
  'hl-read-ahead.c',
  'hl-reader.c',
  'hl-side-files.c',
  'hl-symbol-names.c',
)

subdir('callgrind')
subdir('kuroko')
subdir('jikes')
subdir('perf')
subdir('folded')
subdir('symbian')
subdir('writers')

formats_needs = [profile_dep, binary_dep, gio_dep, zlib_dep, archive_dep, zstd_dep, math_dep]
formats_dep = declare_dependency(
  link_with: static_library('hl-formats', formats_sources, dependencies: formats_needs),
  dependencies: formats_needs,
)
