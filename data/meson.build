subdir('ui')
