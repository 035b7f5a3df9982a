project('heatline', 'c',
  version: '1.2.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.heatline.Heatline'
gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Heatline"',
  '-DGETTEXT_PACKAGE="heatline"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-fno-plt',
    '-fno-semantic-interposition',
    # It copies in one load what was just stored in several, which stalls the parsers.
    '-fno-tree-slp-vectorize',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wformat-security',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
  ),
  language: 'c',
)

adwaita_dep = dependency('libadwaita-1', version: '>= 1.2')
archive_dep = dependency('libarchive')
capstone_dep = dependency('capstone')
deflate_dep = dependency('libdeflate')
dw_dep = dependency('libdw')
elf_dep = dependency('libelf')
gio_dep = dependency('gio-unix-2.0', version: '>= 2.74')
glib_dep = dependency('glib-2.0', version: '>= 2.74')
gmodule_dep = dependency('gmodule-no-export-2.0')
gtk_dep = dependency('gtk4', version: '>= 4.8')
iberty_dep = cc.find_library('iberty', has_headers: 'libiberty/demangle.h')
math_dep = cc.find_library('m', required: false)
pangocairo_dep = dependency('pangocairo')
sourceview_dep = dependency('gtksourceview-5')
yajl_dep = dependency('yajl')
zlib_dep = dependency('zlib')
zstd_dep = dependency('libzstd')

# nanopb has no pkg-config file, and its newer releases put the headers in a folder of their own.
nanopb_args = []
foreach root : [get_option('prefix'), '/usr/local', '/usr']
  if import('fs').is_dir(root / 'include/nanopb')
    nanopb_args += '-I' + root / 'include/nanopb'
  endif
endforeach
nanopb_dep = declare_dependency(
  compile_args: nanopb_args,
  dependencies: cc.find_library('protobuf-nanopb', has_headers: 'pb_decode.h', header_args: nanopb_args),
)

# Compiled GResources, which are linked into the window.
ui_resources = []

subdir('icons')
subdir('data')
subdir('src')
subdir('data/man')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
