<?xml version="1.0" ?>

<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="2e3166f7a_CMPRSS">

<initialized id="1" timestamp="2027-01-04T10:21:46.069">
  <attribute name="gcPolicy" value="-Xgcpolicy:metronome" />
  <attribute name="maxHeapSize" value="0x8000000" />
  <region>
  </region>
  <metronome>
  </metronome>
</initialized>

<trigger-start id="2" timestamp="2027-01-04T10:21:46.869" />
<cycle-start id="3" type="global" contextid="0" timestamp="2027-01-04T10:21:46.870" intervalms="801.126" />
<gc-op id="4" type="heartbeat" contextid="3" timestamp="2027-01-04T10:21:46.911">
  <quanta quantumCount="3" quantumType="mark" minTimeMs="0.521" meanTimeMs="4.230" maxTimeMs="7.431" maxTimestampMs="10.028" />
  <exclusiveaccess-info minTimeMs="0.003" meanTimeMs="5.778" maxTimeMs="17.326" />
  <references type="weak" cleared="21" />
  <finalization enqueued="55" />
  <free-mem type="heap" minBytes="66561167" meanBytes="66889748" maxBytes="67054039" />
  <thread-priority maxPriority="11" minPriority="11" />
</gc-op>
<gc-op id="5" type="heartbeat" contextid="3" timestamp="2027-01-04T10:21:46.980">
  <quanta quantumCount="3" quantumType="sweep" minTimeMs="0.367" meanTimeMs="2.132" maxTimeMs="3.023" maxTimestampMs="8.118" />
  <exclusiveaccess-info minTimeMs="0.002" meanTimeMs="2.205" maxTimeMs="6.612" />
  <references type="weak" cleared="63" />
  <finalization enqueued="165" />
  <free-mem type="heap" minBytes="54071391" meanBytes="96851753" maxBytes="119159439" />
  <thread-priority maxPriority="11" minPriority="11" />
</gc-op>
<cycle-end id="6" type="global" contextid="3" timestamp="2027-01-04T10:21:46.980" />
<trigger-end id="7" timestamp="2027-01-04T10:21:46.980" />

<trigger-start id="8" timestamp="2027-01-04T10:21:46.984" />
<cycle-start id="9" type="global" contextid="0" timestamp="2027-01-04T10:21:46.984" intervalms="114.310" />
<gc-op id="10" type="syncgc" timems="11.598" contextid="9" timestamp="2027-01-04T10:21:46.996">
  <syncgc-info reason="system GC" exclusiveaccessTimeMs="0.002" threadPriority="11" />
  <free-mem-delta type="heap" bytesBefore="103687151" bytesAfter="132391863" />
  <references type="weak" cleared="1" />
</gc-op>
<cycle-end id="11" type="global" contextid="9" timestamp="2027-01-04T10:21:46.996" />
<trigger-end id="12" timestamp="2027-01-04T10:21:46.996" />

<trigger-start id="13" timestamp="2027-01-04T10:21:46.998" />
<cycle-start id="14" type="global" contextid="0" timestamp="2027-01-04T10:21:46.998" intervalms="14.218" />
<gc-op id="15" type="syncgc" timems="9.737" contextid="14" timestamp="2027-01-04T10:21:47.008">
  <syncgc-info reason="system GC" exclusiveaccessTimeMs="0.002" threadPriority="11" />
  <free-mem-delta type="heap" bytesBefore="132391863" bytesAfter="132391863" />
</gc-op>
<cycle-end id="16" type="global" contextid="14" timestamp="2027-01-04T10:21:47.008" />
<trigger-end id="17" timestamp="2027-01-04T10:21:47.008" />

</verbosegc>

