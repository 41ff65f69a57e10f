using System.Diagnostics;

namespace Cunning.Tests;

internal static class RuntimeTests
{
    private const string Angry = """
        <scxml><datamodel><data id="foe" expr="null"/></datamodel>
          <state id="Calm"><transition event="hit" target="Angry"><assign location="foe" expr="_event.data.by"/></transition></state>
          <state id="Angry"><transition cond="foe == null" target="Calm"/></state>
        </scxml>
        """;

    private const string Walker = """
        <scxml><state id="Walk"><onentry><do action="walk()"/></onentry><transition event="walk.failed" target="Lost"/></state>
        <state id="Lost"/></scxml>
        """;

    private static Vocabulary<Handle> Hits() => new Vocabulary().Event("hit(by: handle)");

    public static void AnAgentIsToldAndInspected()
    {
        using var runtime = Bob(Hits(), "a.scxml", Angry);
        runtime.Tell(1, "hit", ("by", 7));
        Sequence(runtime.CatchUp());
        Equal((true, false, "Angry", null), (runtime.IsIn(1, "Angry"), runtime.IsIn(1, "Calm"), runtime.Doing(1), runtime.Fault(1)));
        Equal(7, (int)runtime.Variable(1, "foe").Handle);
        Sequence(runtime.Agents(), 1);
        runtime.Despawn(1);
        Sequence(runtime.Agents());
        Equal(-5, (int)(Handle)(-5));
    }

    public static void ARestoreGivesEntitiesTheirNewHandles()
    {
        using var runtime = Bob(Hits(), "a.scxml", Angry);
        runtime.Spawn(2, "ann", "a.scxml");
        runtime.Tell(1, "hit", ("by", 7));
        runtime.Step(0.1);
        runtime.Restore(runtime.Save(), new Dictionary<Handle, Handle> { [1] = 101, [7] = 107, [2] = Handle.Nobody });
        Equal((Handle)107, runtime.Variable(101, "foe").Handle);
        Equal(Status.Refused, Throws<CunningException>("", () => runtime.Restore([1, 2, 3])).Status);
        Sequence(runtime.Agents(), 101);
    }

    public static void ExplanationsNameEntities()
    {
        var words = new Vocabulary().Fact("foe", _ => (Handle)7).Naming(who => $"orc no. {who}");
        using var runtime = Bob(words, "a.scxml", "<scxml><state id='A'><transition cond='foe != null' target='B'/></state><state id='B'/></scxml>");
        runtime.Explain(1);
        var decided = runtime.Step(0.1).First(report => report.Kind == ReportKind.Decided);
        Equal(((Handle)1, "bob"), (decided.Agent, decided.About));
        Contains("orc no. 7", decided.Json);
    }

    public static void TheGameEndsARunningAction()
    {
        ulong id = 0;
        var words = new Vocabulary().RunningAction("walk", (_, call) =>
        {
            id = call.Id;
            return Progress.Running;
        });
        using var runtime = Bob(words, "a.scxml", Walker);
        runtime.Step(0.1);
        Equal(true, runtime.Finish(1, id, succeeded: false));
        runtime.Step(0.1);
        Equal(("Lost", false), (runtime.Doing(1), runtime.Finish(1, id)));
    }

    public static void ALotteryDrawsAmongTickets()
    {
        using var runtime = Bob(new Vocabulary().Fact("distance", _ => 50), "aim.toml", "[target]\nfoe = { when = 'distance < 10' }");
        Equal("imp", runtime.Choose(1, "target", [new("foe", "orc", ("distance", 40)), new("foe", "imp", ("distance", 3))]));
        Equal(null, runtime.Choose(1, "target", []));
        Equal(null, runtime.Choose(1, "target"));
    }

    public static void ACentreServesThoseWhoStillWait()
    {
        using var runtime = Bob(new Vocabulary(), "yard.rsp", "reaction(out(fell), completion, out(token(3))).");
        foreach (var who in new[] { "orc", "elf" }) Equal(Progress.Running, runtime.Request(1, who, "in(token(N))").Progress);
        runtime.Withdraw(1, "orc");
        runtime.Step(0.1);
        Equal("fell", runtime.Request(1, "imp", Value.Term("out", "fell")).Result);
        var served = runtime.Step(0.1).Single().Reply!;
        Equal(("elf", Value.Term("token", 3)), (served.Who, served.Result));
    }

    public static void ALimitStopsABrainThatLoops()
    {
        using var runtime = new Runtime(new Vocabulary());
        runtime.Load("a.scxml", "<scxml>\n<state id='A'><transition target='A'/></state></scxml>");
        runtime.Spawn(new AgentOptions(1, "bob", "a.scxml") { EndlessAfter = 17 });
        var fault = runtime.Step(0.1).Single();
        Equal((ReportKind.Faulted, "a.scxml", 2), (fault.Kind, fault.File, fault.Line));
        Contains("17", runtime.Fault(1));
    }

    public static void FilesAreLoadedTogether()
    {
        using var runtime = new Runtime(new Vocabulary());
        runtime.LoadJoined([new("a.asl", "!go."), new("b.asl", "+!go <- .print(joined).")]);
        runtime.LoadAll([new("c.scxml", OnEntry("<log expr='1'/>")), new("notes.txt", "no brain")]);
        runtime.Spawn(new AgentOptions(1, "bob", "a.asl", "c.scxml"));
        Sequence(runtime.Said(), "bob: joined", "bob: 1");
    }

    public static void AFolderIsReloaded() => InFolder(folder =>
    {
        File.WriteAllText(folder + "/a.scxml", "<scxml><state id='Old'/></scxml>");
        using var runtime = new Runtime(new Vocabulary());
        runtime.LoadFolder(folder);
        runtime.Spawn(1, "bob", "a.scxml");
        runtime.Step(0.1);
        File.WriteAllText(folder + "/a.scxml", "<scxml><state id='Newer'/></scxml>");
        runtime.ReloadFolders();
        Equal((ReportKind.Reloaded, "Newer"), (runtime.Step(0.1).Single().Kind, runtime.Doing(1)));
    });

    public static void ACrowdIsSteppedByArrays()
    {
        var words = new Vocabulary().CrowdFact("home: vector").CrowdFact("foe: handle").CrowdFeature("fear", 0, 9, 1)
            .CrowdAction("shout(fear: number)").CrowdRunningAction("walk(to: vector, from: handle)");
        using var runtime = Bob(words, "a.scxml", Walker.Replace("<do action=\"walk()\"/>", "<do action='shout(fear)'/><do action='walk(home, foe)'/>"));
        runtime.Spawn(2, "ann", "a.scxml");
        var actions = runtime.StepCrowd(0.1, [2, 1], [4, 5, 6, -1, 8, 1, 2, 3, 7, 9], out var reports).ToArray();
        Sequence(reports);
        Sequence(actions.Select(it => ((int)it.Agent, it.Word, it[0])), (1, 0, 9), (1, 1, 1), (2, 0, 8), (2, 1, 4));
        Equal((new Vector3(1, 2, 3), (Handle)7, Handle.Nobody), (actions[1].VectorAt(0), actions[1].HandleAt(3), actions[3].HandleAt(3)));
        Equal(true, runtime.Finish(1, actions[1].Id, succeeded: false));
        runtime.Despawn(2);
        var cancelled = runtime.StepCrowd(0.1, [1], new double[5], out _).ToArray().Single();
        Equal((Phase.Cancel, actions[3].Id, "Lost"), (cancelled.Phase, cancelled.Id, runtime.Doing(1)));
        Throws<CunningException>("there are 2 facts", () => runtime.StepCrowd(0.1, [1], [1, 2], out _));
        Throws<ArgumentOutOfRangeException>("cell", () => cancelled.VectorAt(10));
    }

    public static void ARecordingIsReplayedWithNoGame() => InFolder(folder =>
    {
        var reads = 0;
        using var runtime = Bob(Hits().Fact("unread", _ => ++reads), "a.scxml", Angry);
        runtime.Record("Yard", new RecordOptions { Always = { "unread" }, Memory = 1 << 20 });
        runtime.Tell(1, "hit", ("by", 7));
        runtime.Step(0.1);
        Equal(1, reads);
        var before = runtime.Recording().Length;
        runtime.Mark("the alarm goes off");
        Equal(true, runtime.Recording().Length > before);
        var (near, far) = (Vector3.Zero, Vector3.One);
        runtime.Draw(
            "map",
            Shape.Point(near, 1).WithAgent(1).WithColour(0xff0000), Shape.Path(new[] { near, far, near }), Shape.Cone(near, far, 1, 2),
            Shape.Box(near, far), Shape.Label(near, "gate"), Shape.Grid(near, far, "#.\n.#"));
        Throws<CunningException>("one length", () => runtime.Draw("map", Shape.Grid(near, far, "#.\n#")));
        runtime.Step(0.1);
        runtime.WriteRecording(folder + "/a.recording");
        Sequence(runtime.Recording(), File.ReadAllBytes(folder + "/a.recording"));
        var replay = new ProcessStartInfo(Environment.GetEnvironmentVariable("CUNNING_BIN"), $"replay \"{folder}/a.recording\" --verify")
        {
            RedirectStandardOutput = true,
            UseShellExecute = false,
        };
        using var process = Process.Start(replay);
        Contains("verified: Yard, 1 brain", process.StandardOutput.ReadToEnd());
    });

    public static void TheWorldIsSavedWhileTheStudioCanAttach()
    {
        using var runtime = Bob(Hits(), "a.scxml", Angry);
        Equal(true, runtime.AttachStudio("Yard", 0) > 0);
        var saves = 0;
        runtime.OfferSaves(() => ++saves == 1 ? [1, 2] : throw new IOException("the disk is full"), _ => { });
        var error = Throws<CunningException>("the disk is full", () =>
        {
            for (var frame = 0; frame < 1000 && !runtime.IsPaused(); frame++) runtime.Step(0.1);
        });
        Equal((2, true), (saves, error.InnerException is IOException));
    }

    private static void InFolder(Action<string> test)
    {
        var folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName()));
        try
        {
            test(folder.FullName);
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }
}
