binary_sources = files(
  'hl-binary.c',
  'hl-debug-entries.c',
  'hl-debug-info.c',
  'hl-demangle.c',
  'hl-disassembler.c',
  'hl-elf-search.c',
  'hl-elf.c',
  'hl-excerpt.c',
  'hl-go-table.c',
  'hl-instruction-work.c',
  'hl-jump-tables.c',
  'hl-loaded-data.c',
  'hl-mapped-file.c',
  'hl-optimization.c',
  'hl-packed-sections.c',
  'hl-ranges.c',
  'hl-references.c',
  'hl-register-effect.c',
  'hl-symbol-table.c',
  'hl-unit-reader.c',
  'hl-unwind.c',
)

binary_needs = [
  base_dep, archive_dep, capstone_dep, deflate_dep, dw_dep, elf_dep, gio_dep, iberty_dep, zstd_dep,
]
binary_dep = declare_dependency(
  link_with: static_library('hl-binary', binary_sources, dependencies: binary_needs),
  dependencies: binary_needs,
)
