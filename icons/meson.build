ui_resources += gnome.compile_resources('hl-icon-resources', 'icons.gresource.xml', c_name: 'hl_icons')
