<StackSource>
  <Samples>
    <Sample Time="0" Metric="10">
      parse(file)

      main
    </Sample>
    <Sample Metric="-2.5">
      say "hi!"
      main
    </Sample>
    <Sample Time="12.5" StackID="3">
      Flag::operator!=
      main
    </Sample>
  </Samples>
</StackSource>
