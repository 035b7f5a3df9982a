<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/pack">
    <file>hl-share-dialog.ui</file>
  </gresource>
</gresources>
