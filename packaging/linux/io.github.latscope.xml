<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-latscope">
    <comment>latscope recording</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="io.github.latscope"/>
    <glob pattern="*.latscope"/>
  </mime-type>
</mime-info>
