<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <ReactiveFallback>
      <Sequence>
        <on_noise who="{mark}"/>
        <say what="heard" amount="{distanceTo(mark)}"/>
      </Sequence>
      <Cycle>
        <Sequence>
          <Spot who="{seen}"/>
          <say what="spotted" amount="{distanceTo(seen)}"/>
        </Sequence>
        <walkTo place="{home}" steps="4"/>
      </Cycle>
    </ReactiveFallback>
  </BehaviorTree>
</root>
