ui_resources += gnome.compile_resources('stacks-resources', 'stacks.gresource.xml', c_name: 'hl_stacks')
