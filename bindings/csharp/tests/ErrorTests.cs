namespace Cunning.Tests;

internal static class ErrorTests
{
    private const string Watcher = """
        <scxml>
          <state id="Patrol">
            <transition cond="distance &lt; 3" target="Chase"/>
          </state>
          <state id="Chase"/>
        </scxml>
        """;

    public static void AnExceptionComesBackWithTheBrainsLineAndTheAgentGoesOn()
    {
        var (isBroken, thrown) = (true, new List<Exception>());
        var words = new Vocabulary().Fact("distance", me =>
        {
            if (!isBroken) return 1;
            thrown.Add(new TimeoutException($"no map for {me}"));
            throw thrown[^1];
        });
        using var runtime = Bob(words, "guard.scxml", Watcher);
        runtime.Spawn(2, "ann", "guard.scxml");
        for (var step = 0; step < 2; step++)
        {
            thrown.Clear();
            var error = Throws<CunningException>("`distance` failed for the agent 1: no map for 1", () => runtime.Step(0.1));
            Equal((Status.CallbackFailed, "guard.scxml", 3, thrown[0]), (error.Status, error.File, error.Line, error.InnerException));
            Contains("guard.scxml:3", error.Message);
        }
        isBroken = false;
        runtime.Step(0.1);
        Equal(("Chase", "Chase"), (runtime.Doing(1), runtime.Doing(2)));
    }

    public static void WhatAFunctionGetsWrongIsAnErrorToo()
    {
        static Exception? Fails(string why, VocabularyBase words, string file, string text)
        {
            using var runtime = Bob(words, file, text);
            return Throws<CunningException>(why, () => runtime.Step(0.1)).InnerException;
        }
        var (log, leaf) = (OnEntry("<log expr='it'/>"), Tree("<It/>"));
        Equal(true, Fails("null", new Vocabulary().Fact("it", _ => (string?)null), "a.scxml", log) is ArgumentNullException);
        Fails("a zero", new Vocabulary().Fact("it", _ => "a\0b"), "a.scxml", log);
        Fails("not a member", new Vocabulary().Fact("it", _ => (Phase)9), "a.scxml", log);
        Fails("a\0\ud800", new Vocabulary().Fact<int>("it", _ => throw new IOException("a\0\ud800")), "a.scxml", log);
        Fails("key", new Vocabulary<int>(who => new Dictionary<Handle, int>()[who]).Fact("it", me => me), "a.scxml", log);
        Fails("overflow", new Vocabulary().Action<int>("it", (_, _) => { }), "a.scxml", OnEntry("<do action='it(1e30)'/>"));
        Fails("has 2 values, not 1", new Vocabulary().Percept("it(A, B)", (_, all) => all.Add(1)), "a.asl", "+it(A, B) <- .print(A, B).");
        Fails("no port `x`", new Vocabulary().Leaf("It()", (_, node) => (Progress)node["x"].Number), "a.xml", leaf);
        Equal(null, Fails("`progress` cannot be 4", new Vocabulary().Leaf("It()", (_, _) => Progress.Idle), "a.xml", leaf));
    }

    public static void AMistakeInAFileHasItsLine()
    {
        using var runtime = new Runtime(new Vocabulary());
        var error = Throws<CunningException>("distance", () => runtime.Load("guard.scxml", Watcher));
        Equal((Status.Refused, "guard.scxml", 3), (error.Status, error.File, error.Line));
    }

    public static void BadArgumentsAreRefusedWhole()
    {
        using var runtime = Bob(new Vocabulary(), "a.asl", "+!go(_).");
        Throws<ArgumentException>("a zero", () => runtime.Spawn(2, "ann\0a", "a.asl"));
        Throws<ArgumentException>("surrogate", () => runtime.Spawn(2, "ann\ud800", "a.asl"));
        Throws<ArgumentException>("a zero", () => runtime.Adopt(1, Value.Term("go", "a\0")));
        Throws<ArgumentNullException>("brain", () => runtime.Spawn(2, "ann", null!));
        Throws<ArgumentNullException>("tickets", () => runtime.Choose(1, "x", new Ticket[1]));
        Throws<ArgumentNullException>("words", () => new Runtime(null!).Dispose());
        Throws<ArgumentOutOfRangeException>("port", () => runtime.AttachStudio("a", 70_000));
        Throws<CunningException>("cannot step", () => runtime.Step(double.NaN));
        Throws<CunningException>("no agent", () => runtime.Doing(9));
        var deep = Enumerable.Range(0, 100_000).Aggregate(Value.List(), (inner, _) => Value.List(inner));
        Throws<ArgumentException>("64 levels", () => runtime.Adopt(1, Value.Term("go", deep)));
        var shared = Value.List(Enumerable.Repeat((Value)new string('a', 1 << 20), 100_000).ToArray());
        Throws<ArgumentException>("1000000 parts", () => runtime.Adopt(1, Value.Term("go", shared)));
        Sequence(runtime.Agents(), 1);
    }

    public static void ACallbackCannotCallOrDisposeItsRuntime()
    {
        foreach (var misuse in new Action<Runtime>[] { it => it.Step(0.1), it => it.Dispose(), _ => new Runtime(new Vocabulary()).Dispose() })
        {
            Runtime? runtime = null;
            using (runtime = Bob(new Vocabulary().Action("it", _ => misuse(runtime!)), "a.scxml", OnEntry("<do action='it()'/>")))
            {
                var error = Throws<CunningException>("within a callback", () => runtime.Step(0.1));
                Equal(Status.InCallback, ((CunningException)error.InnerException).Status);
                Equal("A", runtime.Doing(1));
            }
        }
    }

    public static void ASecondThreadIsRefusedOnlyDuringACall()
    {
        Runtime? runtime = null;
        var words = new Vocabulary().Action("it", _ => Task.Factory.StartNew(() => runtime!.Save(), TaskCreationOptions.LongRunning).Wait());
        using (runtime = Bob(words, "a.scxml", OnEntry("<do action='it()'/>")))
        {
            var error = Throws<CunningException>("another thread", () => runtime.Step(0.1));
            Equal(Status.Busy, ((CunningException)error.InnerException.InnerException).Status);
            Equal("A", Task.Run(() => runtime.Doing(1)).Result);
        }
    }
}
