schema = files(app_id + '.gschema.xml')
install_data(schema, install_dir: get_option('datadir') / 'glib-2.0/schemas')
# Compiled here too, so that the window runs from the build directory.
ui_resources += gnome.compile_schemas(depend_files: schema, build_by_default: true)

subdir('ui')

gnome.post_install(glib_compile_schemas: true)
