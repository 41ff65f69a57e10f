namespace Cunning.Tests;

internal static class WordTests
{
    private enum Pace
    {
        Walk = 5,
        RunFast = 9,
    }

    public static void EveryTypeGoesToABrainAndComesBack()
    {
        var (heard, far) = (new List<object>(), (Handle)(ulong.MaxValue - 1));
        var words = new Vocabulary()
            .Fact("d", _ => 0.1).Fact("f", _ => 0.5f).Fact("i", _ => -3).Fact("b", _ => true)
            .Fact("s", _ => "né 🗡").Fact("v", _ => new Vector3(1, 2, 3)).Fact("h", _ => far).Fact("e", _ => Pace.RunFast)
            .Action("one", (Handle me, double a, float b, int c, bool d) => heard.AddRange([a, b, c, d]))
            .Action("two", (Handle me, string a, Vector3 b, Handle c, Pace d) => heard.AddRange([a, b, c, d]));
        using var runtime = Bob(words, "a.scxml", OnEntry("<script>one(d, f, i, b); two(s, v, h, e); two('', v, null, 'walk')</script>"));
        Sequence(runtime.Said());
        Sequence(heard.Take(8), 0.1, 0.5f, -3, true, "né 🗡", new Vector3(1, 2, 3), far, Pace.RunFast);
        Sequence(heard.Skip(8), "", new Vector3(1, 2, 3), Handle.Nobody, Pace.Walk);
    }

    public static void EachNumberOfArgumentsArrivesInOrder()
    {
        var heard = new List<int>();
        Progress Hear(int digits)
        {
            heard.Add(digits);
            return Progress.Succeeded;
        }
        var words = new Vocabulary()
            .Calculation("c0", _ => 0).Action("a0", _ => Hear(0)).RunningAction("r0", (_, _) => Hear(0))
            .Calculation<int, int>("c1", (_, a) => a)
            .Calculation<int, int, int>("c2", (_, a, b) => a * 10 + b)
            .Calculation<int, int, int, int>("c3", (_, a, b, c) => a * 100 + b * 10 + c)
            .Calculation<int, int, int, int, int>("c4", (_, a, b, c, d) => a * 1000 + b * 100 + c * 10 + d)
            .Action<int>("a1", (_, a) => Hear(a))
            .Action<int, int>("a2", (_, a, b) => Hear(a * 10 + b))
            .Action<int, int, int>("a3", (_, a, b, c) => Hear(a * 100 + b * 10 + c))
            .Action<int, int, int, int>("a4", (_, a, b, c, d) => Hear(a * 1000 + b * 100 + c * 10 + d))
            .RunningAction<int>("r1", (_, _, a) => Hear(a))
            .RunningAction<int, int>("r2", (_, _, a, b) => Hear(a * 10 + b))
            .RunningAction<int, int, int>("r3", (_, _, a, b, c) => Hear(a * 100 + b * 10 + c))
            .RunningAction<int, int, int, int>("r4", (_, _, a, b, c, d) => Hear(a * 1000 + b * 100 + c * 10 + d));
        foreach (var form in new[] { "a1(c{0})", "a{0}", "r{0}" })
        {
            var calls = new[] { "0()", "1(1)", "2(1, 2)", "3(1, 2, 3)", "4(1, 2, 3, 4)" }
                .Select(call => $"<do action='{form.Replace("{0}", call)}'/>");
            heard.Clear();
            using var runtime = Bob(words, "a.scxml", OnEntry(string.Concat(calls)));
            Sequence(runtime.Said());
            Sequence(heard, 0, 1, 12, 123, 1234);
        }
    }

    public static void AttributesDeclareTheMembersOfAClass()
    {
        var guard = new Guard();
        var chart = OnEntry("<log expr='hp + hunger + twice(2)'/><do action=\"shout('halt')\"/><do action=\"move('runFast')\"/>");
        using var runtime = Bob(new Vocabulary<Guard>(_ => guard).FromAttributes(), "a.scxml", chart);
        Sequence(runtime.Said(), "bob: 57");
        runtime.Despawn(1);
        Sequence(guard.Done, "halt", "Start RunFast", "Cancel RunFast");
        foreach (var part in new[] { "Hit points.", "\"pace\"", "runFast", "\"weight\"" }) Contains(part, runtime.Manifest());
    }

    public static void AMemberThatCannotBeAWordIsNamed()
    {
        static void Refused<T>(string why) where T : new() => Throws<ArgumentException>(why, () => new Vocabulary<T>(_ => new()).FromAttributes());
        Refused<object>("No member");
        Refused<WrongType>("WrongType.Born cannot be a word. A word cannot take or give System.DateTime");
        Refused<WrongResult>("WrongResult.Jump cannot be a word. It must return void");
        Refused<Twins>("two words called `same`");
    }

    public static void AMistakeInAWordIsThrownWhereItIsDeclared()
    {
        var words = new Vocabulary();
        Throws<CunningException>("is not a type", () => words.Event("hit(damage: numbr)"));
        Throws<CunningException>("is not a signature", () => words.Fact("two words", _ => 1));
        Throws<CunningException>("finite range", () => words.Feature("hunger", 1, 0, 1, _ => 1));
        Throws<ArgumentException>("System.Decimal", () => words.Fact("gold", _ => 1m));
        Throws<ArgumentNullException>("function", () => words.Action("shout", null!));
        using var runtime = new Runtime(words);
        Equal(false, runtime.Manifest().Contains("hit"));
    }

    public static void StrictnessDecidesWhatMustBeDeclared()
    {
        const string plans = "+rumour(X) <- .print(X).";
        Bob(new Vocabulary(), "a.asl", plans).Dispose();
        using var closed = new Runtime(new Vocabulary { Strictness = Strictness.Closed });
        Throws<CunningException>("rumour", () => closed.Load("a.asl", plans));
    }

    public static void AKindHasWordsAndObjectsOfItsOwn()
    {
        using var runtime = new Runtime(new Vocabulary());
        runtime.AddKind("captain", new Vocabulary<string>(who => $"captain {who}").Fact("rank", me => me), "captain*");
        Throws<CunningException>("rank", () => runtime.Load("guard.scxml", OnEntry("<log expr='rank'/>")));
        runtime.Load("captain.scxml", OnEntry("<log expr='rank'/>"));
        runtime.Spawn(7, "ann", "captain.scxml");
        Sequence(runtime.Said(), "ann: captain 7");
    }

    public static void TermsGoToPlansAndComeBack()
    {
        var sent = Value.Term("all", 1.5, true, "orc", new Vector3(1, 2, 3), (Handle)7, Handle.Nobody, Value.List(1, Value.List()));
        var heard = new List<Value>();
        var words = new Vocabulary().Belief("news(What)")
            .Query("echo(What, out A, out B, out C)", (_, inputs, answers) => answers.Add(inputs[0], inputs.Count, "c"))
            .Query("holds()", (_, _, answers) => answers.Add())
            .TermAction("note(What)", (_, terms) =>
            {
                heard.Add(terms[0]);
                return heard.Count < 2;
            });
        const string plans = "+news(X) : host.holds & host.echo(X, A, B, _) <- note(A); !fail(B). +!fail(B) <- note(B). -!fail(_) <- .print(no).";
        using var runtime = Bob(words, "a.asl", plans);
        runtime.Perceive(1, Value.Term("news", sent));
        Sequence(Enumerable.Range(0, 6).SelectMany(_ => runtime.Said()), "bob: no");
        Sequence(heard, sent, 1);
        Equal("all(1.5, true, orc, vec(1, 2, 3), handle(7), null, [1, []])", sent.ToString());
        Throws<InvalidCastException>("is not a number", () => _ = sent.Number);
    }

    public static void ADecoratorTicksAndHaltsItsChild()
    {
        var log = new List<string>();
        var words = new Vocabulary()
            .Leaf("Dig(depth: number = 3, out found: string)", (_, node) =>
            {
                log.Add($"{node.Label} {node.Phase} {node["depth"]}");
                if (node.Phase == Phase.Start) node["found"] = "gold";
                return Progress.Running;
            })
            .Decorator("Impatient()", (_, node) => node.Child is null ? Order.Tick(0)
                : node.Answer == Progress.Idle ? Progress.Failed
                : node.Now > 0.15 ? Order.Halt(0) : node.Answer);
        using var runtime = Bob(words, "a.xml", Tree("<Impatient><Dig name='mine' found='{loot}'/></Impatient>"));
        for (var i = 0; i < 4 && log.Count < 3; i++) runtime.Step(0.1);
        Sequence(log.Distinct(), "mine Start 3", "mine Continue 3", "mine Cancel null");
        Equal("gold", runtime.Variable(1, "loot"));
    }

    private class Creature
    {
        [Fact("Hit points.", Name = "hp")] protected float Health { get; } = 50;
    }

    private sealed class Guard : Creature
    {
        public List<string> Done { get; } = [];

        [Feature(0, 10, 1)] public int Hunger { get; } = 3;

        [Calculation] public double Twice(double number) => 2 * number + Done.Count;

        [Action] public void Shout(string what) => Done.Add(what);

        [Action]
        public Progress Move(ActionCall call, Pace pace)
        {
            Done.Add($"{call.Phase} {pace}");
            return Progress.Running;
        }
    }

    private sealed class WrongType
    {
        [Fact] public DateTime Born { get; set; }
    }

    private sealed class WrongResult
    {
        [Action] public int Jump() => GetHashCode();
    }

    private sealed class Twins
    {
        [Fact(Name = "same")] public int One { get; set; }
        [Fact(Name = "same")] public int Other { get; set; }
    }
}
