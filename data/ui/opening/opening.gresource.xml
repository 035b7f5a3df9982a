<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/opening">
    <file>hl-recordings-list.ui</file>
    <file>hl-welcome.ui</file>
    <file>profile-picker.ui</file>
  </gresource>
</gresources>
