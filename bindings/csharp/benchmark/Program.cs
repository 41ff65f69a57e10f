using System.Diagnostics;

namespace Cunning.Benchmark;

/// <summary>The crowd of bindings/shared/README.md. Run it in bindings/csharp, with the name of the .NET that runs it.</summary>
internal static class Program
{
    private const int Guards = 10_000;
    private const int Frames = 200;
    private const double Seconds = 1.0 / 60;

    private static int frame, actions;

    private static void Main(string[] arguments)
    {
        Measure($"C# by arrays, {arguments[0]}", ByArrays);
        Measure($"C# by callbacks, {arguments[0]}", ByCallbacks);
    }

    private static double Distance(int guard) => (frame + 7 * guard) % 40;

    private static double ByArrays()
    {
        using var runtime = Crowd(new Vocabulary().CrowdFact("distance: number").CrowdAction("patrol()").CrowdAction("chase()"));
        var (agents, distances) = (runtime.Agents(), new double[Guards]);
        return Time(() =>
        {
            for (var guard = 0; guard < Guards; guard++) distances[guard] = Distance(guard);
            foreach (ref readonly var action in runtime.StepCrowd(Seconds, agents, distances, out _))
                if (action.Phase == Phase.Start) actions++;
        });
    }

    private static double ByCallbacks()
    {
        using var runtime = Crowd(
            new Vocabulary().Fact("distance", me => Distance((int)me)).Action("patrol", _ => actions++).Action("chase", _ => actions++));
        return Time(() => runtime.Step(Seconds));
    }

    private static Runtime Crowd(VocabularyBase words)
    {
        var runtime = new Runtime(words, seed: 1);
        runtime.Load("guard.scxml", File.ReadAllText("../shared/crowd/guard.scxml"));
        for (var guard = 0; guard < Guards; guard++) runtime.Spawn(guard, $"guard{guard}", "guard.scxml");
        return runtime;
    }

    /// <summary>In nanoseconds for each guard's step.</summary>
    private static double Time(Action step)
    {
        (frame, actions) = (0, 0);
        step();
        var clock = Stopwatch.StartNew();
        for (frame = 1; frame <= Frames; frame++) step();
        return clock.Elapsed.TotalSeconds * 1e9 / (Guards * Frames);
    }

    private static void Measure(string name, Func<double> round)
    {
        var median = Enumerable.Range(0, 5).Select(_ => round()).OrderBy(time => time).ElementAt(2);
        Console.WriteLine(FormattableString.Invariant($"{name}\t{median:F1}\t{actions}"));
    }
}
