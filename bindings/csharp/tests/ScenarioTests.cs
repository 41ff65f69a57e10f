using System.Text;

namespace Cunning.Tests;

/// <summary>The scenario of bindings/shared/README.md.</summary>
internal sealed class ScenarioTests : IDisposable
{
    private const string Folder = "../shared/scenario/";
    private static readonly Handle Foe = 10, Captain = 3, Cook = 4, Yard = 5;

    private readonly StringBuilder log = new();
    private readonly Runtime runtime;
    private int tick;

    private ScenarioTests()
    {
        runtime = new Runtime(Words(), 7);
        runtime.LoadFolder(Folder + "brains");
    }

    private bool IsAlert => tick % 10 > 4;
    private string Mood => IsAlert ? "wary" : "blasé";

    public static void ItMakesTheSameDecisionsAndSavesAsRust()
    {
        using var game = new ScenarioTests();
        game.runtime.Spawn(new AgentOptions(1, "guard", "guard.scxml") { Parameters = { ["nerve"] = 0.9 } });
        game.runtime.Spawn(2, "scout", "scout.xml");
        game.runtime.Spawn(Captain, "captain", "captain.asl");
        game.runtime.Spawn(new AgentOptions(Cook, "cook", "moods.toml", "meal.csv") { Parameters = { ["level"] = 1 } });
        game.runtime.Spawn(Yard, "yard", "yard.rsp");
        game.Play(1, 30);
        game.AssertSaves("halfway.saved");
        game.Play(31, 60);
        Equal(File.ReadAllText(Folder + "log.txt"), game.log.ToString());
        game.AssertSaves("final.saved");
    }

    public static void ItGoesOnFromRustsSave()
    {
        using var game = new ScenarioTests();
        game.runtime.Restore(File.ReadAllBytes(Folder + "halfway.saved"));
        game.Play(31, 60);
        var rest = File.ReadAllLines(Folder + "log.txt").SkipWhile(line => int.Parse(line.Split(' ')[0], null) <= 30);
        Equal(string.Concat(rest.Select(line => line + "\n")), game.log.ToString());
        game.AssertSaves("final.saved");
    }

    public void Dispose() => runtime.Dispose();

    private void AssertSaves(string file)
    {
        if (!runtime.Save().SequenceEqual(File.ReadAllBytes(Folder + file)))
            throw new InvalidOperationException($"the save differs from {file}");
    }

    private void Log(object line) => log.Append(tick).Append(' ').Append(line).Append('\n');

    private Vocabulary<Handle> Words() => new Vocabulary()
        .Fact("health", me => 100 - (tick * 3 + (int)me) % 100)
        .Fact("foe", _ => Foe)
        .Fact("home", me => new Vector3((int)me, 2, 0.5f))
        .Fact("mood", _ => Mood)
        .Feature("hunger", 0, 10, 1, _ => tick % 10)
        .Calculation("distanceTo", (Handle me, Handle who) => (int)who + tick % 3)
        .Query("near(Radius: number, out Who)", (_, inputs, answers) =>
        {
            for (var i = 0; i < inputs[0].Number; i++) answers.Add((Handle)((int)Foe + i));
        })
        .Percept("sees(Who, Mood)", (_, instances) =>
        {
            if (IsAlert) instances.Add(Foe, Mood);
        })
        .Action("say", (Handle me, string what, int amount) => Log($"{me} say {what} {amount}"))
        .RunningAction("walkTo", (Handle me, ActionCall call, Vector3 place, int steps) =>
        {
            if (call.Phase == Phase.Start) Log($"{me} walk {(int)place.X}");
            if (call.Phase == Phase.Cancel) Log($"{me} stop");
            return call.Phase == Phase.Continue && tick % steps == 0 ? Progress.Succeeded : Progress.Running;
        })
        .Leaf("Spot(within: number = 2, out who: handle)", (_, node) =>
        {
            node["who"] = (Handle)((int)Foe + (int)node["within"].Number);
            return Progress.Succeeded;
        })
        .Control("Cycle()", (_, node) =>
        {
            if (node.Child is null) return Order.Tick((int)node.Memory[0] % node.Children);
            if (node.Answer != Progress.Running) node.Memory[0]++;
            return node.Answer;
        })
        .Event("noise(who: handle, loudness: number)")
        .Goal("guard(Who)")
        .Tuple("job(Who)")
        .Tuple("claimed(Who, Luck)")
        .Choice("tactic: 'charge' | 'snipe' | 'hide'")
        .Choice("meal")
        .TermAction("note(Anything)", (me, terms) =>
        {
            Log($"{me} note {terms[0].Text} {terms[0].Items[1].Items[^1]}");
            return true;
        });

    private void Play(int first, int last)
    {
        for (tick = first; tick <= last; tick++)
        {
            if (tick % 7 == 0)
                for (var agent = 1; agent <= 3; agent++) runtime.Tell(agent, "noise", ("who", Foe), ("loudness", tick));
            if (tick % 20 == 1) runtime.Adopt(Captain, Value.Term("guard", Foe));
            if (tick % 5 == 0)
            {
                foreach (var choice in new[] { "tactic", "meal" }) Log($"{choice} {runtime.Choose(Cook, choice)}");
                runtime.Reward(Cook, tick % 3 - 1);
            }
            if (tick % 12 == 0)
            {
                var reply = runtime.Request(Yard, "porter", "in(claimed(Who, Luck))");
                Log(reply.Progress == Progress.Running ? "waiting" : reply.Call);
            }
            if (tick == 45)
                Log(runtime.Reload("guard.scxml", File.ReadAllText(Folder + "brains/guard.scxml").Replace("'calm'", "'idle'")));
            foreach (var report in runtime.Step(0.1)) Log(report);
        }
    }
}
