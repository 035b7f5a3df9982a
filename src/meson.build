src_include = include_directories('.')

config = configuration_data()
config.set_quoted('HL_APP_ID', app_id)
config.set_quoted('HL_VERSION', meson.project_version())
config.set_quoted('HL_DATADIR', get_option('prefix') / get_option('datadir'))
module_folder = get_option('libdir') / meson.project_name()
config.set_quoted('HL_MODULE_FOLDER', '..' / module_folder)
config.set_quoted('HL_LOCALEDIR', get_option('prefix') / get_option('localedir'))

# A feature's folder adds its name to one of these lists. Each becomes a macro in hl-config.h that
# applies its argument to every name.
readers = []  # hl_NAME_reader_get_type ()
views = []    # hl_NAME_view_get_type ()
commands = [] # const HlCliCommand hl_cli_NAME_command
exports = []  # const HlCliExport hl_cli_NAME_export
findings = [] # const HlFindingKind hl_NAME_finding
sections = [] # const HlSectionKind hl_NAME_section, of the Overview

# Each layer is a library, with the packages that it needs.
subdir('base')
subdir('binary')
subdir('profile')
subdir('formats')
subdir('record')
subdir('analysis')
subdir('report')
subdir('model')
subdir('charts')
subdir('cli')
subdir('ui')

foreach macro, names : {
  'READERS': readers,
  'PROFILERS': profilers,
  'VIEWS': views,
  'COMMANDS': commands,
  'EXPORTS': exports,
  'FINDINGS': findings,
  'SECTIONS': sections,
}
  uses = []
  foreach name : names
    uses += 'X (@0@)'.format(name)
  endforeach
  config.set('HL_FOR_EACH_OF_@0@(X)'.format(macro), ' '.join(uses))
endforeach
configure_file(output: 'hl-config.h', configuration: config)

# An include against the order of the layers fails the build.
layers_checked = custom_target('layers',
  output: 'layers-checked',
  depfile: 'layers-checked.d',
  command: [find_program('../build-aux/check-layers'), meson.current_source_dir(), '@OUTPUT@', '@DEPFILE@'],
)
syntax_module = shared_module('heatline-syntax', 'charts/source/hl-syntax.c',
  dependencies: sourceview_dep,
  install: true,
  install_dir: module_folder,
)

program_options = {'link_depends': [layers_checked, syntax_module], 'install': true}
heatline_cli = executable('heatline-cli', 'cli/main.c', dependencies: cli_dep, kwargs: program_options)
heatline = executable('heatline', 'ui/main.c', ui_resources, dependencies: ui_dep, kwargs: program_options)
