<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/branches">
    <file>hl-branches-view.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
