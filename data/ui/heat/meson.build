ui_resources += gnome.compile_resources('heat-resources', 'heat.gresource.xml', c_name: 'hl_heat')
