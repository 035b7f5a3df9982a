<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/settings">
    <file>hl-preferences.ui</file>
    <file>shortcuts.ui</file>
  </gresource>
</gresources>
