global using static Cunning.Tests.Support;

namespace Cunning.Tests;

internal static class Support
{
    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
            throw new InvalidOperationException($"expected `{expected}`, but got `{actual}`");
    }

    public static void Sequence<T>(IEnumerable<T> actual, params T[] expected)
    {
        if (!actual.SequenceEqual(expected))
            throw new InvalidOperationException($"expected [{string.Join("; ", expected)}], but got [{string.Join("; ", actual)}]");
    }

    public static void Contains(string part, string? whole)
    {
        if (whole?.Contains(part, StringComparison.Ordinal) != true) throw new InvalidOperationException($"`{part}` is not in `{whole}`");
    }

    public static T Throws<T>(string part, Action act) where T : Exception
    {
        try
        {
            act();
        }
        catch (T error)
        {
            Contains(part, error.Message);
            return error;
        }
        throw new InvalidOperationException($"no {typeof(T).Name} with `{part}` was thrown");
    }

    /// <summary>A runtime whose agent 1, bob, has this brain.</summary>
    public static Runtime Bob(VocabularyBase words, string file, string text)
    {
        var runtime = new Runtime(words, 1);
        runtime.Load(file, text);
        runtime.Spawn(1, "bob", file);
        return runtime;
    }

    /// <summary>A chart of one state, which does this as it starts.</summary>
    public static string OnEntry(string content) => $"<scxml><state id='A'><onentry>{content}</onentry></state></scxml>";

    public static string Tree(string nodes) => $"<root BTCPP_format='4'><BehaviorTree ID='Main'>{nodes}</BehaviorTree></root>";

    public static string[] Said(this Runtime runtime) => Array.ConvertAll(runtime.Step(0.1), report => report.Text);
}
