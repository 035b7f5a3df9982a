ui_resources += gnome.compile_resources('flow-resources', 'flow.gresource.xml', c_name: 'hl_flow')
