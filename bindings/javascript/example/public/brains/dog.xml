<root BTCPP_format="4">
  <BehaviorTree ID="Dog">
    <ReactiveFallback>
      <Sequence _while="smellsThief">
        <bark/>
        <Sleep msec="2000"/>
      </Sequence>
      <Sequence>
        <walkTo place="{nextPost}" pace="2.5"/>
        <passPost/>
        <Sleep msec="1000"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
