<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/widgets">
    <file>hl-table.ui</file>
  </gresource>
</gresources>
