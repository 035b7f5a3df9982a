<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/functions">
    <file>hl-sidebar.ui</file>
    <file>hl-function-list.ui</file>
  </gresource>
</gresources>
