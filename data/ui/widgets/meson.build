ui_resources += gnome.compile_resources('widgets-resources', 'widgets.gresource.xml', c_name: 'hl_widgets')
