namespace Cunning.Tests;

internal static class MemoryTests
{
    private const string Restless = """
        <scxml>
          <state id="Patrol">
            <onentry><do action="say(mood, pace, home)"/><do action="walk(distanceTo(foe))"/></onentry>
            <transition event="hit" cond="health > 0" target="Patrol"/>
          </state>
        </scxml>
        """;

    public static void ASteadyFrameMakesNoGarbage()
    {
        var (guard, calls) = (new Guard(), new int[3]);
        var words = new Vocabulary<Guard>(_ => guard).FromAttributes().Event("hit(damage: number)")
            .Fact("foe", _ => (Handle)7).Fact("home", _ => Vector3.One).Fact("mood", _ => "wary")
            .Calculation("distanceTo", (Guard me, Handle who) => 3.0)
            .Percept("sees(Who, Mood)", (_, instances) => instances.Add((Handle)calls[1]++, "wary"))
            .Leaf("Spot(within: number = 2, out who: string)", (_, node) =>
            {
                node["who"] = node.Label;
                calls[2] += (int)node["within"].Number / 2;
                return Progress.Running;
            })
            .Query("near(Kind, out Who)", (_, inputs, answers) =>
            {
                calls[0]++;
                answers.Add(inputs[0]);
            });
        using var runtime = new Runtime(words);
        BrainFile[] files =
        [
            new("a.scxml", Restless),
            new("b.asl", "+sees(_, _) : host.near(orc, _)."),
            new("c.xml", Tree("<Spot who='{seen}'/>")),
            new("d.toml", "[target]\nfoe = { base = 'health' }"),
        ];
        runtime.LoadAll(files);
        runtime.Spawn(new AgentOptions(1, "bob", Array.ConvertAll(files, file => file.Name)));
        runtime.Record("Yard");
        var (data, shapes) = (new (string, Value)[1], new Shape[1]);
        Ticket[] tickets = [new("foe", "orc", ("health", 3))];
        Equal(0, Garbage(() =>
        {
            if (runtime.IsPaused()) return;
            data[0] = ("damage", guard.Walks);
            runtime.Tell(1, "hit", data);
            shapes[0] = Shape.Label(Vector3.One, runtime.Doing(1)).WithAgent(1);
            runtime.Draw("map", shapes);
            foreach (var report in runtime.Step(0.1)) throw new InvalidOperationException(report.Text);
            Equal(true, runtime.IsIn(1, "Patrol") && runtime.Choose(1, "target", tickets) == "orc");
            Equal(true, runtime.Variable(1, "seen") == "Spot");
        }));
        Equal(true, calls.Append(guard.Walks).Append(guard.Sayings).All(count => count >= 100));
    }

    public static void ASteadyFrameOfACrowdMakesNoGarbage()
    {
        var words = new Vocabulary().CrowdFact("distance: number").CrowdAction("patrol()").CrowdAction("chase()");
        using var runtime = Bob(words, "guard.scxml", File.ReadAllText("../shared/crowd/guard.scxml"));
        var (agents, facts, actions) = (runtime.Agents(), new double[1], 0);
        Equal(0, Garbage(() =>
        {
            facts[0] = 40 - facts[0];
            actions += runtime.StepCrowd(0.1, agents, facts, out _).Length;
        }));
        Equal(true, actions >= 100);
    }

    public static void GarbageIsSeenWhereThereIsSome()
    {
        using var runtime = new Runtime(new Vocabulary());
        Equal(true, Garbage(() => runtime.Save()) > 0);
    }

    public static void ARuntimeKeepsItsCallbacks()
    {
        var runtime = OnAnotherThread(() =>
        {
            var text = new string('a', 3);
            return Bob(new Vocabulary().Fact("it", _ => Collect() + text), "a.scxml", OnEntry("<log expr='it + it'/>"));
        });
        Collect();
        Sequence(runtime.Said(), "bob: aaaaaa");
        runtime.Dispose();
        runtime.Dispose();
        Throws<ObjectDisposedException>("Runtime", () => runtime.Step(0.1));
    }

    public static void TheCollectorFreesARuntimeThatItsOwnCallbackHolds()
    {
        // A runtime listens on its port for as long as the library has it.
        var port = OnAnotherThread(() =>
        {
            Runtime? held = null;
            held = new Runtime(new Vocabulary().Fact("it", _ => held!.GetHashCode()));
            using var rival = new Runtime(new Vocabulary());
            var taken = held.AttachStudio("Yard", 0);
            Throws<CunningException>("cannot listen", () => rival.AttachStudio("Yard", taken));
            GC.KeepAlive(held);
            return taken;
        });
        using var runtime = new Runtime(new Vocabulary());
        for (var tries = 0; ; tries++)
        {
            Collect();
            try
            {
                Equal(port, runtime.AttachStudio("Yard", port));
                return;
            }
            catch (CunningException) when (tries < 200)
            {
                Thread.Sleep(50);
            }
        }
    }

    /// <summary>The bytes that 100 frames allocate, after 10 that fill the caches.</summary>
    private static long Garbage(Action frame)
    {
        for (var i = 0; i < 10; i++) frame();
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var i = 0; i < 100; i++) frame();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    private static string Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return "";
    }

    /// <summary>Mono takes whatever is left on a stack for a reference, so garbage must be made on a stack that is gone.</summary>
    private static T OnAnotherThread<T>(Func<T> make) => Task.Factory.StartNew(make, TaskCreationOptions.LongRunning).Result;

    private sealed class Guard
    {
        public int Walks { get; private set; }
        public int Sayings { get; private set; }

        [Fact] public float Health { get; } = 5;
        [Fact] public DayOfWeek Pace { get; } = DayOfWeek.Friday;

        [Action] public void Say(string what, DayOfWeek day, Vector3 place) => Sayings += what == "wary" && day == Pace ? (int)place.X : 0;

        [Action]
        public Progress Walk(ActionCall call, double far)
        {
            if (call.Phase == Phase.Start && far == 3) Walks++;
            return Progress.Running;
        }
    }
}
