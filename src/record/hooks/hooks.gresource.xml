<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <!-- Each is written to this path in a run's folder. Their folders make them count as libraries. -->
  <gresource prefix="/hooks">
    <file alias="site-packages/sitecustomize.py">python.py</file>
    <file alias="node_modules/heatline.cjs">node.cjs</file>
    <file alias="vendor/heatline.ini">php.ini</file>
    <file alias="vendor/heatline.php">php.php</file>
  </gresource>
</gresources>
