<!-- The hood of enemy.scxml as a behaviour tree. The gang's brain `tree` plays him with it.
     brawler-vocabulary.md lists the facts, events and actions that it can use. -->
<root BTCPP_format="4" main_tree_to_execute="Hood">
  <BehaviorTree ID="Hood">
    <!-- Each tick he tries these from the top, so an earlier one breaks off a later. -->
    <ReactiveFallback name="Hood">
      <Sequence name="Reel">
        <Fallback><on_hit/><on_knockedDown/><on_demolished/></Fallback>
        <SubTree ID="Finish"/>
      </Sequence>

      <ReactiveSequence name="Leave">
        <carrying/>
        <Sequence><face who="null"/><walkTo place="{street}"/><Sleep msec="1000"/></Sequence>
      </ReactiveSequence>

      <Sequence name="Enter" _skipIf="inside">
        <walkTo place="{vec(position.x, 0, doorway.z)}"/>
        <Sleep msec="4000" _while="!(inside &amp;&amp; arrived)"/>
      </Sequence>

      <Sequence name="Gasp">
        <Fallback><on_heroWoke/><on_shockWave/></Fallback>
        <face who="{hero}"/>
        <gasp/>
        <SubTree ID="Finish"/>
      </Sequence>

      <!-- The first to come stays with the hero, unless he is alone. -->
      <Sequence name="Kidnap" _skipIf="!heroOutCold || rank == 0 &amp;&amp; allies > 0" _while="partnerCrying">
        <face who="{partner}"/>
        <follow who="{partner}" x="{position.x &lt; bench.x ? -0.5 : 0.5}" z="0.4"/>
        <RetryUntilSuccessful num_attempts="-1"><canLift/></RetryUntilSuccessful>
        <lift/>
        <SubTree ID="Finish"/>
      </Sequence>

      <Sequence name="Stand over him" _while="heroOutCold">
        <face who="{hero}"/>
        <follow who="{hero}" x="{side * 0.9}" z="0"/>
        <Sleep msec="{900 - 600 * skill}"/>
        <inRange move="stomp"/>
        <strike name="Stomp" move="stomp"/>
        <SubTree ID="Finish"/>
      </Sequence>

      <Sequence name="Taunt">
        <on_heroDown/>
        <ScriptCondition code="chance(0.7)"/>
        <taunt/>
        <SubTree ID="Finish"/>
      </Sequence>

      <Sequence name="Fight">
        <face who="{hero}"/>
        <Parallel name="Look for an opening" success_count="1">
          <Sequence>
            <!-- His patience shortens as his friends fall. -->
            <Sleep msec="{(300 + random() * 1300) * (1.3 - skill) / (1 + demolished / 25)}"/>
            <RetryUntilSuccessful num_attempts="-1">
              <ScriptCondition name="Opening" code="hasToken &amp;&amp; inRange('punch') &amp;&amp; !heroDown &amp;&amp; chance(0.01 + pow(skill, 3))"/>
            </RetryUntilSuccessful>
          </Sequence>
          <KeepRunningUntilFailure><SubTree ID="Move"/></KeepRunningUntilFailure>
        </Parallel>
        <!-- He gives his token back however the attack ends. -->
        <TryCatch name="Attack" catch_on_halt="true">
          <Fallback>
            <strike name="Boot" move="boot" _skipIf="!chance(0.2)"/>
            <strike name="Haymaker" move="haymaker" _skipIf="!chance(0.35)"/>
            <strike name="Punch" move="punch"/>
          </Fallback>
          <SubTree ID="Finish"/>
          <returnToken/>
          <returnToken/>
        </TryCatch>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>

  <!-- The first to arrive keeps his side of the hero, and the second takes the other. In waves they take their places from gang.rsp. -->
  <BehaviorTree ID="Move">
    <Sequence>
      <takePlace side="{side}"/>
      <Script code="flank := place != 0 ? place : rank == 1 ? -sideOf(leader) : side;
                    flank = room(flank) &lt; 2.2 ? -flank : flank;
                    lane := heroAt.z > 0 ? -1.3 : 1.3"/>
      <Fallback>
        <Sequence name="Hang back" _skipIf="(teamwork ? place != 0 : rank &lt; 2) || partnerCarried">
          <follow who="{hero}" x="{(room(side) > 4 ? side : -side) * (3.4 + random() * 1.6)}" z="{random() * 4 - 2}"/>
          <pace share="0.6"/>
          <Sleep msec="1500"/>
        </Sequence>
        <Sequence name="Go round" _skipIf="flank == side">
          <follow who="{hero}" x="{side * 0.9}" z="{lane}"/>
          <Sleep msec="2000" _while="!arrived"/>
          <follow who="{hero}" x="{flank * 1.6}" z="{lane}"/>
          <Sleep msec="2000" _while="!arrived"/>
        </Sequence>
        <Sequence name="Close in">
          <follow who="{hero}" x="{flank * 1.1}" z="0"/>
          <Sleep msec="1200"/>
        </Sequence>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <!-- Waits for the end of a blow, a gesture or a fall. -->
  <BehaviorTree ID="Finish">
    <RetryUntilSuccessful num_attempts="-1"><ScriptCondition code="!busy"/></RetryUntilSuccessful>
  </BehaviorTree>
</root>
