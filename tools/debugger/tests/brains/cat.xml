<root BTCPP_format="4">
  <BehaviorTree ID="Cat">
    <ReactiveFallback name="Cat">
      <Sequence name="Bolt">
        <alert name="Startled"/>
        <Stalk name="Find a way" prey="{position}" way="{way}"/>
        <trot name="Run off" place="{way}"/>
      </Sequence>
      <InTurn name="Idle">
        <trot name="Prowl" place="{nextWaypoint}"/>
        <advanceRoute name="Next stop"/>
        <Choose name="Pass the time" file="whims.toml" choice="whim">
          <Sleep name="nap" msec="400"/>
          <Achieve name="hunt" file="hunting.asl" goal="hunt(position)"/>
        </Choose>
      </InTurn>
    </ReactiveFallback>
  </BehaviorTree>
</root>
