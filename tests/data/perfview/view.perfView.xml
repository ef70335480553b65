<?xml version="1.0" encoding="utf-8"?>
<StackWindow>
 <StackSource>
  <Frames Count="99">
   <Frame ID="0">ROOT</Frame>
   <Frame ID="1">BROKEN</Frame>
   <Frame ID="2">?!?</Frame>
   <Frame ID="4">Process64 shop (40) Args: --port 80 (test)</Frame>
   <Frame ID="5">(Non-Activities)</Frame>
   <Frame ID="6">Threads</Frame>
   <Frame ID="7">Thread (41) CPU=7ms (Startup Thread)</Frame>
   <Frame ID="8">Thread (42)</Frame>
   <Frame ID="9">c:\program files (x86)\shop\Shop!Shop.Program.Main(class System.String[])</Frame>
   <Frame ID="10" OptimizationTier="QuickJitted">/opt/shop/Shop!Shop.Cart`1[System.__Canon].Add(class List`1&lt;!0&gt;,int32&amp;)</Frame>
   <Frame ID="11">Shop![OptimizedTier1]Shop.Cart`1[System.__Canon].Add(!!0)</Frame>
   <Frame ID="12">CPU_TIME</Frame>
   <Frame ID="13">READIED_TIME (waiting for cpu)</Frame>
   <Frame ID="14">c:\windows\system32\ntoskrnl!?</Frame>
   <Frame ID="15">clr!0x7ffa1234</Frame>
   <Frame ID="16">BLOCKED_TIME</Frame>
   <Frame ID="17">ntdll!NtSetEvent</Frame>
  </Frames>
  <Stacks Count="1">
   <Stack ID="20" CallerID="5" FrameID="12" />
   <Stack ID="0" CallerID="-1" FrameID="4" />
   <Stack ID="1" CallerID="0" FrameID="5" />
   <Stack ID="2" CallerID="1" FrameID="6" />
   <Stack ID="3" CallerID="2" FrameID="7" />
   <Stack ID="4" CallerID="3" FrameID="9" />
   <Stack ID="5" CallerID="4" FrameID="10" />
   <Stack ID="6" CallerID="4" FrameID="11" />
   <Stack ID="7" CallerID="4" FrameID="13" />
   <Stack ID="8" CallerID="2" FrameID="8" />
   <Stack ID="9" CallerID="8" FrameID="1" />
   <Stack ID="10" CallerID="9" FrameID="2" />
   <Stack ID="11" CallerID="10" FrameID="15" />
   <Stack ID="12" CallerID="11" FrameID="14" />
   <Stack ID="13" CallerID="4" FrameID="16" />
   <Stack ID="14" CallerID="13" FrameID="17" />
  </Stacks>
  <Samples Count="7">
   <Sample ID="0" Time="1.000" StackID="20" />
   <Sample ID="1" Time="2.000" StackID="20" Metric="2.125" />
   <Sample ID="2" Time="4.125" StackID="6" Metric="4" />
   <Sample ID="3" Time="8.125" StackID="7" Metric="0.250" />
   <Sample ID="4" Time="3.000" StackID="12" />
   <Sample ID="5" Time="9.000" StackID="14" Metric="3" />
   <Sample ID="6" Time="9.000" StackID="8" />
  </Samples>
 </StackSource>
 <StackWindowGuiState>
  <Notes>after the cache change</Notes>
  <Log>a bell &#x7; in the log</Log>
  <Samples><Sample StackID="4" /></Samples>
 </StackWindowGuiState>
</StackWindow>
