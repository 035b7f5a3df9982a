src_include = include_directories('.')

config = configuration_data()
config.set_quoted('HL_APP_ID', app_id)
config.set_quoted('HL_VERSION', meson.project_version())
config.set_quoted('HL_DATADIR', get_option('prefix') / get_option('datadir'))
config.set_quoted('HL_LOCALEDIR', get_option('prefix') / get_option('localedir'))

# A feature's folder adds its name to one of these lists. Each becomes a macro in hl-config.h that
# applies its argument to every name.
readers = []  # hl_NAME_reader_get_type ()
views = []    # hl_NAME_view_get_type ()
commands = [] # const HlCliCommand hl_cli_NAME_command
exports = []  # const HlCliExport hl_cli_NAME_export

# Each layer is a library that sees only the layers and packages it names.
subdir('base')
subdir('binary')
subdir('profile')
subdir('formats')
subdir('analysis')
subdir('report')
subdir('model')
subdir('charts')
subdir('cli')
subdir('ui')

foreach macro, names : {'READERS': readers, 'VIEWS': views, 'COMMANDS': commands, 'EXPORTS': exports}
  uses = []
  foreach name : names
    uses += 'X (@0@)'.format(name)
  endforeach
  config.set('HL_FOR_EACH_OF_@0@(X)'.format(macro), ' '.join(uses))
endforeach
configure_file(output: 'hl-config.h', configuration: config)

heatline_cli = executable('heatline-cli', 'cli/main.c', dependencies: cli_dep, install: true)
heatline = executable('heatline', 'ui/main.c', ui_resources, dependencies: ui_dep, install: true)
