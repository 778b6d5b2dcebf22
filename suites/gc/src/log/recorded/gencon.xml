<?xml version="1.0" ?>

<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="2e3166f7a_CMPRSS">

<initialized id="1" timestamp="2027-01-04T10:21:41.519">
  <attribute name="gcPolicy" value="-Xgcpolicy:gencon" />
  <attribute name="maxHeapSize" value="0x8000000" />
</initialized>

<exclusive-start id="2" timestamp="2027-01-04T10:21:41.934" intervalms="414.640">
  <response-info timems="0.020" idlems="0.020" threads="0" lastid="0000000000014E00" lastname="main" />
</exclusive-start>
<af-start id="3" threadId="0000000000015848" totalBytesRequested="4104" timestamp="2027-01-04T10:21:41.934" intervalms="414.689" type="nursery" />
<cycle-start id="4" type="scavenge" contextid="0" timestamp="2027-01-04T10:21:41.934" intervalms="414.735" />
<gc-start id="5" type="scavenge" contextid="4" timestamp="2027-01-04T10:21:41.934">
  <mem-info id="6" free="50107664" total="67108864" percent="74">
    <remembered-set count="3183" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="8429968" discardedBytes="182624" >
  <allocated-bytes non-tlh="256768" tlh="8173200" />
</allocation-stats>
<gc-op id="7" type="scavenge" timems="5.851" contextid="4" timestamp="2027-01-04T10:21:41.940">
  <scavenger-info tenureage="2" tenuremask="fffc" tiltratio="50" />
  <memory-copied type="nursery" objects="8689" bytes="344128" bytesdiscarded="114664" />
  <finalization candidates="90" enqueued="55" />
  <references type="soft" candidates="18" cleared="0" enqueued="0" dynamicThreshold="32" maxThreshold="32" />
  <references type="weak" candidates="62" cleared="21" enqueued="21" />
  <references type="phantom" candidates="3" cleared="0" enqueued="0" />
  <object-monitors candidates="1" cleared="0"  />
</gc-op>
<gc-end id="8" type="scavenge" contextid="4" durationms="5.980" usertimems="1.881" systemtimems="0.325" stalltimems="6.037" timestamp="2027-01-04T10:21:41.940" activeThreads="2">
  <mem-info id="9" free="58036208" total="67108864" percent="86">
    <pending-finalizers system="55" default="0" reference="21" classloader="0" />
    <remembered-set count="3183" />
  </mem-info>
</gc-end>
<cycle-end id="10" type="scavenge" contextid="4" timestamp="2027-01-04T10:21:41.940" />
<allocation-satisfied id="11" threadId="0000000000014E00" bytesRequested="4104" />
<af-end id="12" timestamp="2027-01-04T10:21:41.940" threadId="0000000000015848" success="true" from="nursery"/>
<exclusive-end id="13" timestamp="2027-01-04T10:21:41.940" durationms="6.167" />
<exclusive-start id="90" timestamp="2027-01-04T10:21:42.083" intervalms="12.391">
  <response-info timems="0.015" idlems="0.015" threads="0" lastid="0000000000014E00" lastname="main" />
</exclusive-start>
<sys-start reason="explicit" id="91" timestamp="2027-01-04T10:21:42.083" intervalms="12.371" />
<cycle-start id="92" type="global" contextid="0" timestamp="2027-01-04T10:21:42.083" intervalms="12.350" />
<gc-start id="93" type="global" contextid="92" timestamp="2027-01-04T10:21:42.083">
  <mem-info id="94" free="73621040" total="80347136" percent="91">
    <pending-finalizers system="0" default="0" reference="1" classloader="0" />
    <remembered-set count="49" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="0" discardedBytes="0" >
  <allocated-bytes non-tlh="0" tlh="0" />
</allocation-stats>
<gc-op id="95" type="mark" timems="9.919" contextid="92" timestamp="2027-01-04T10:21:42.093">
  <trace-info objectcount="14212" scancount="11396" scanbytes="396408" />
  <finalization candidates="35" enqueued="0" />
  <references type="soft" candidates="18" cleared="0" enqueued="0" dynamicThreshold="31" maxThreshold="32" />
  <references type="weak" candidates="41" cleared="0" enqueued="0" />
  <references type="phantom" candidates="3" cleared="0" enqueued="0" />
  <stringconstants candidates="2448" cleared="0"  />
  <object-monitors candidates="1" cleared="0"  />
</gc-op>
<gc-op id="96" type="classunload" timems="0.001" contextid="92" timestamp="2027-01-04T10:21:42.093">
  <classunload-info classloadercandidates="4" classloadersunloaded="0" classesunloaded="0" anonymousclassesunloaded="0" quiescems="0.000" setupms="0.001" scanms="0.000" postms="0.000" />
</gc-op>
<gc-op id="97" type="sweep" timems="0.168" contextid="92" timestamp="2027-01-04T10:21:42.093" />
<mem-info id="98" free="73621040" total="80347136" percent="91">
  <pending-finalizers system="0" default="0" reference="1" classloader="0" />
  <remembered-set count="49" />
</mem-info>
<gc-op id="99" type="compact" timems="10.858" contextid="92" timestamp="2027-01-04T10:21:42.104">
  <compact-info movecount="10401" movebytes="400544" reason="compact on aggressive collection" />
</gc-op>
<gc-end id="100" type="global" contextid="92" durationms="21.105" usertimems="6.936" systemtimems="0.126" stalltimems="17.870" timestamp="2027-01-04T10:21:42.104" activeThreads="2">
  <mem-info id="101" free="73621128" total="80347136" percent="91">
    <pending-finalizers system="0" default="0" reference="1" classloader="0" />
    <remembered-set count="49" />
  </mem-info>
</gc-end>
<cycle-end id="102" type="global" contextid="92" timestamp="2027-01-04T10:21:42.104" />
<sys-end id="103" timestamp="2027-01-04T10:21:42.104" />
<exclusive-end id="104" timestamp="2027-01-04T10:21:42.104" durationms="21.193" />

</verbosegc>

