<?xml version="1.0"?>
<trace-query-result>
<node><schema name="cpu-profile"></schema>
<row><sample-time id="1">500</sample-time><cycle-weight id="2">1000</cycle-weight><backtrace id="3"><text-addresses id="4">4096</text-addresses><text-addresses id="5">8192 12288 0</text-addresses></backtrace></row>
<row><sample-time id="6">900</sample-time><cycle-weight id="7">250</cycle-weight><backtrace id="8"><text-addresses ref="5"/></backtrace></row>
</node></trace-query-result>
