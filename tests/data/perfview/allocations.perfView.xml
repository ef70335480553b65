<StackWindow>
 <StackSource>
  <Samples>
   <Sample Time="1" StackID="2" Metric="106496" />
   <Sample Time="2" StackID="3" Metric="800024" />
  </Samples>
  <Stacks>
   <Stack ID="0" CallerID="-1" FrameID="0" />
   <Stack ID="1" CallerID="0" FrameID="1" />
   <Stack ID="2" CallerID="1" FrameID="2" />
   <Stack ID="3" CallerID="2" FrameID="3" />
  </Stacks>
  <Frames>
   <Frame ID="3">LargeObject</Frame>
   <Frame ID="2">Type System.Byte[]</Frame>
   <Frame ID="1">Shop!Shop.Program.MakeBuffers()</Frame>
   <Frame ID="0">Thread (41)</Frame>
  </Frames>
 </StackSource>
</StackWindow>
