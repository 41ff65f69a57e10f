<!-- The thief of thief.scxml as a behaviour tree. In each step he tries these from the top. -->
<root BTCPP_format="4" main_tree_to_execute="Thief">
  <BehaviorTree ID="Thief">
    <ReactiveFallback name="Thief">
      <RunOnce name="Wait">
        <Sleep msec="{random() * 3000}" _post="pick := floor(random() * 6)"/>
      </RunOnce>

      <!-- Once he has been seen, another jewel may be the safer one. -->
      <Sequence name="Flee" _onSuccess="pick += 1">
        <isWatched/>
        <Parallel success_count="1">
          <Sequence>
            <Sleep msec="1500"/>
            <RetryUntilSuccessful num_attempts="-1">
              <ScriptCondition name="Shaken off" code="!isWatched &amp;&amp; (!seesFoe || distance(position, foe) > 7)"/>
            </RetryUntilSuccessful>
          </Sequence>
          <!-- The best place to run to keeps changing, so he looks again. -->
          <Repeat num_cycles="-1">
            <ForceSuccess>
              <Timeout msec="300"><goTo name="Dash" place="{jewels == 0 ? prize(pick) : cover}" gait="run"/></Timeout>
            </ForceSuccess>
          </Repeat>
        </Parallel>
      </Sequence>

      <Sequence name="Hide">
        <ScriptCondition name="Guard near" code="seesFoe &amp;&amp; distance(position, foe) &lt; 3 - 2 * nerve"/>
        <Parallel success_count="1">
          <Sleep msec="1000"/>
          <KeepRunningUntilFailure><goTo place="{cover}" gait="walk"/></KeepRunningUntilFailure>
        </Parallel>
      </Sequence>

      <Sequence name="Steal">
        <RetryUntilSuccessful num_attempts="-1">
          <Timeout msec="400">
            <goTo name="Sneak" place="{prize(pick)}" gait="{alarm &amp;&amp; jewels == 0 ? 'run' : 'walk'}"/>
          </Timeout>
        </RetryUntilSuccessful>
        <!-- He stands at the case until it is empty, and his prize is another. -->
        <RetryUntilSuccessful name="Crack" num_attempts="-1">
          <ScriptCondition code="distance(position, prize(pick)) > 1"/>
        </RetryUntilSuccessful>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="Thief">
      <input_port name="nerve" type="double" default="0.5">From 0 to 1: how near he lets a guard come.</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
