ui_resources += gnome.compile_resources('source-resources', 'source.gresource.xml', c_name: 'hl_source')
