<root BTCPP_format="4" main_tree_to_execute="A">
<BehaviorTree ID="A"><InTurn><RunOnce><Script code="n := 0x1; s := 'a' .. n; v := vec(1, 2, 3) * 2"/></RunOnce>
<Parallel success_count="1"><LoopInt queue="1;2" value="{i}"><Act to="{i}" _while="0 < n <= 3" _post="n += 1"/></LoopInt>
<Timeout msec="500"><SubTree ID="B" k="{n}" _autoremap="true"/></Timeout></Parallel>
<Switch2 variable="{n}" case_1="1" case_2="b"><Sleep msec="{v.x * 9}"/><SkipUnlessUpdated entry="n"><Act/></SkipUnlessUpdated><Act/></Switch2></InTurn></BehaviorTree>
<BehaviorTree ID="B"><TryCatch catch_on_halt="true"><IfThenElse><Act/><Repeat num_cycles="{k}"><Act/></Repeat></IfThenElse><UnsetBlackboard key="s"/></TryCatch></BehaviorTree>
<TreeNodesModel><SubTree ID="B"><input_port name="k" type="int" default="2"/></SubTree><Action ID="Act"><inout_port name="to"/></Action></TreeNodesModel>
</root>
