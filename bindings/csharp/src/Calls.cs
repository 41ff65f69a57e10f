using Cunning.Interop;

namespace Cunning;

/// <summary>Why the function of an action that runs, or of a tree's node, is called.</summary>
public enum Phase
{
    /// <summary>The brain has just asked for it.</summary>
    Start,
    /// <summary>It was running at the last step.</summary>
    Continue,
    /// <summary>The brain no longer wants it. The answer is ignored.</summary>
    Cancel,
}

/// <summary>How an action, a tree's node or a request stands.</summary>
public enum Progress
{
    /// <summary>It has done its work.</summary>
    Succeeded,
    /// <summary>It could not.</summary>
    Failed,
    /// <summary>It is not over yet.</summary>
    Running,
    /// <summary>Only for a tree's node: its parent goes on as if it were not there.</summary>
    Skipped,
    /// <summary>Only of a node's child: it has just been halted.</summary>
    Idle,
}

/// <summary>One call of an action that runs.</summary>
/// <param name="id">The action's number.</param>
/// <param name="phase">Why it is called.</param>
public readonly struct ActionCall(ulong id, Phase phase)
{
    /// <summary>The same from the action's start to its end. <see cref="Runtime.Finish"/> takes it.</summary>
    public ulong Id => id;

    /// <summary>Why it is called.</summary>
    public Phase Phase => phase;
}

/// <summary>The inputs of a query or of a term action, in the order declared.</summary>
public readonly unsafe ref struct Arguments
{
    private readonly CunningValue* values;

    internal Arguments(CunningCall* call)
    {
        values = call->Arguments;
        Count = (int)call->Count;
    }

    /// <summary>How many there are.</summary>
    public int Count { get; }

    /// <summary>A copy of one, which may be kept.</summary>
    public Value this[int index] =>
        (uint)index < Count ? Read.Value(values + index) : throw new ArgumentOutOfRangeException(nameof(index));
}

/// <summary>Takes the answers of a query, or the instances of a percept. Each has a value for each output.</summary>
[System.Diagnostics.CodeAnalysis.SuppressMessage("Performance", "CA1822", Justification = "Only a callback is given one.")]
public readonly unsafe ref struct Answers
{
    /// <summary>Says that a word with no output holds.</summary>
    public void Add() => Native.cunning_answer(null, 0).Check();

    /// <summary>Gives an answer with one output.</summary>
    public void Add(Value value)
    {
        using var scratch = new Scratch();
        var native = scratch.Value(value, nameof(value));
        Native.cunning_answer(&native, 1).Check();
    }

    /// <summary>Gives an answer with two outputs.</summary>
    public void Add(Value first, Value second)
    {
        using var scratch = new Scratch();
        var natives = stackalloc[] { scratch.Value(first, nameof(first)), scratch.Value(second, nameof(second)) };
        Native.cunning_answer(natives, 2).Check();
    }

    /// <summary>Gives an answer with any number of outputs. To make no garbage, pass an array that you keep.</summary>
    public void Add(params Value[] values)
    {
        _ = values ?? throw new ArgumentNullException(nameof(values));
        using var scratch = new Scratch();
        Native.cunning_answer(scratch.Values(values, nameof(values)), (uint)values.Length).Check();
    }
}

/// <summary>Adds each answer to a question that plans ask.</summary>
public delegate void QueryFunction<in TAgent>(TAgent me, Arguments inputs, Answers answers);

/// <summary>Adds each instance of a belief that holds now.</summary>
public delegate void PerceptFunction<in TAgent>(TAgent me, Answers instances);

/// <summary>Does an action of plans, and says whether it succeeded.</summary>
public delegate bool TermActionFunction<in TAgent>(TAgent me, Arguments terms);
