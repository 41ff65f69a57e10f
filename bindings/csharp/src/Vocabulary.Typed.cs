using Cunning.Interop;
using Cunning.Linking;

namespace Cunning;

// The words that take typed arguments, once for each number of those. A brain passes at most four.
public unsafe partial class Vocabulary<TAgent>
{
    /// <summary>
    /// A call inside an expression, such as <c>distanceTo(foe)</c>. It must have no effect, since explaining calls it again.
    /// Its parameters have the names and types of the function's own.
    /// </summary>
    [Preserve]
    public Vocabulary<TAgent> Calculation<TResult>(string name, Func<TAgent, TResult> calculate, string? about = null)
    {
        var result = WordType<TResult>.Get();
        var signature = Signatures.Call(name, calculate) + $": {result.Spelling}";
        return Add(Role.Calculation, signature, about, call =>
            result.Give(calculate(find(call->Agent)), &call->Result));
    }

    /// <inheritdoc cref="Calculation{TResult}(string, Func{TAgent, TResult}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Calculation<T1, TResult>(
        string name, Func<TAgent, T1, TResult> calculate, string? about = null)
    {
        var (t1, result) = (WordType<T1>.Get(), WordType<TResult>.Get());
        var signature = Signatures.Call(name, calculate, t1.Spelling) + $": {result.Spelling}";
        return Add(Role.Calculation, signature, about, call =>
            result.Give(calculate(find(call->Agent), t1.Take(call->Arguments)), &call->Result));
    }

    /// <inheritdoc cref="Calculation{TResult}(string, Func{TAgent, TResult}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Calculation<T1, T2, TResult>(
        string name, Func<TAgent, T1, T2, TResult> calculate, string? about = null)
    {
        var (t1, t2, result) = (WordType<T1>.Get(), WordType<T2>.Get(), WordType<TResult>.Get());
        var signature = Signatures.Call(name, calculate, t1.Spelling, t2.Spelling) + $": {result.Spelling}";
        return Add(Role.Calculation, signature, about, call =>
            result.Give(calculate(find(call->Agent), t1.Take(call->Arguments), t2.Take(call->Arguments + 1)), &call->Result));
    }

    /// <inheritdoc cref="Calculation{TResult}(string, Func{TAgent, TResult}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Calculation<T1, T2, T3, TResult>(
        string name, Func<TAgent, T1, T2, T3, TResult> calculate, string? about = null)
    {
        var (t1, t2, t3, result) = (WordType<T1>.Get(), WordType<T2>.Get(), WordType<T3>.Get(), WordType<TResult>.Get());
        var signature = Signatures.Call(name, calculate, t1.Spelling, t2.Spelling, t3.Spelling) + $": {result.Spelling}";
        return Add(Role.Calculation, signature, about, call =>
            result.Give(calculate(find(call->Agent), t1.Take(call->Arguments),
                t2.Take(call->Arguments + 1), t3.Take(call->Arguments + 2)), &call->Result));
    }

    /// <inheritdoc cref="Calculation{TResult}(string, Func{TAgent, TResult}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Calculation<T1, T2, T3, T4, TResult>(
        string name, Func<TAgent, T1, T2, T3, T4, TResult> calculate, string? about = null)
    {
        var (t1, t2, t3, t4, result) =
            (WordType<T1>.Get(), WordType<T2>.Get(), WordType<T3>.Get(), WordType<T4>.Get(), WordType<TResult>.Get());
        var signature = Signatures.Call(name, calculate, t1.Spelling, t2.Spelling, t3.Spelling, t4.Spelling) + $": {result.Spelling}";
        return Add(Role.Calculation, signature, about, call =>
            result.Give(calculate(find(call->Agent), t1.Take(call->Arguments),
                t2.Take(call->Arguments + 1), t3.Take(call->Arguments + 2), t4.Take(call->Arguments + 3)), &call->Result));
    }

    /// <summary>
    /// Something that is done at once, such as <c>shout('halt')</c>. Its parameters have the names and types of the
    /// function's own.
    /// </summary>
    [Preserve]
    public Vocabulary<TAgent> Action(string name, Action<TAgent> act, string? about = null)
    {
        var signature = Signatures.Call(name, act);
        return Add(Role.InstantAction, signature, about, call =>
            act(find(call->Agent)));
    }

    /// <inheritdoc cref="Action(string, System.Action{TAgent}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Action<T1>(string name, Action<TAgent, T1> act, string? about = null)
    {
        var t1 = WordType<T1>.Get();
        var signature = Signatures.Call(name, act, t1.Spelling);
        return Add(Role.InstantAction, signature, about, call =>
            act(find(call->Agent), t1.Take(call->Arguments)));
    }

    /// <inheritdoc cref="Action(string, System.Action{TAgent}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Action<T1, T2>(string name, Action<TAgent, T1, T2> act, string? about = null)
    {
        var (t1, t2) = (WordType<T1>.Get(), WordType<T2>.Get());
        var signature = Signatures.Call(name, act, t1.Spelling, t2.Spelling);
        return Add(Role.InstantAction, signature, about, call =>
            act(find(call->Agent), t1.Take(call->Arguments), t2.Take(call->Arguments + 1)));
    }

    /// <inheritdoc cref="Action(string, System.Action{TAgent}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Action<T1, T2, T3>(string name, Action<TAgent, T1, T2, T3> act, string? about = null)
    {
        var (t1, t2, t3) = (WordType<T1>.Get(), WordType<T2>.Get(), WordType<T3>.Get());
        var signature = Signatures.Call(name, act, t1.Spelling, t2.Spelling, t3.Spelling);
        return Add(Role.InstantAction, signature, about, call =>
            act(find(call->Agent), t1.Take(call->Arguments),
                t2.Take(call->Arguments + 1), t3.Take(call->Arguments + 2)));
    }

    /// <inheritdoc cref="Action(string, System.Action{TAgent}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> Action<T1, T2, T3, T4>(string name, Action<TAgent, T1, T2, T3, T4> act, string? about = null)
    {
        var (t1, t2, t3, t4) = (WordType<T1>.Get(), WordType<T2>.Get(), WordType<T3>.Get(), WordType<T4>.Get());
        var signature = Signatures.Call(name, act, t1.Spelling, t2.Spelling, t3.Spelling, t4.Spelling);
        return Add(Role.InstantAction, signature, about, call =>
            act(find(call->Agent), t1.Take(call->Arguments),
                t2.Take(call->Arguments + 1), t3.Take(call->Arguments + 2), t4.Take(call->Arguments + 3)));
    }

    /// <summary>
    /// Something that takes time or can fail, such as <c>walkTo(home)</c>. The function is called when it starts, at each
    /// later step, and once if it is cancelled. Its parameters have the names and types of the function's own.
    /// </summary>
    [Preserve]
    public Vocabulary<TAgent> RunningAction(string name, Func<TAgent, ActionCall, Progress> act, string? about = null)
    {
        var signature = Signatures.Call(name, act);
        return Add(Role.RunningAction, signature, about, call =>
            call->Progress = act(find(call->Agent), new(call->Action, call->Phase)));
    }

    /// <inheritdoc cref="RunningAction(string, Func{TAgent, ActionCall, Progress}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> RunningAction<T1>(
        string name, Func<TAgent, ActionCall, T1, Progress> act, string? about = null)
    {
        var t1 = WordType<T1>.Get();
        var signature = Signatures.Call(name, act, t1.Spelling);
        return Add(Role.RunningAction, signature, about, call =>
            call->Progress = act(find(call->Agent), new(call->Action, call->Phase), t1.Take(call->Arguments)));
    }

    /// <inheritdoc cref="RunningAction(string, Func{TAgent, ActionCall, Progress}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> RunningAction<T1, T2>(
        string name, Func<TAgent, ActionCall, T1, T2, Progress> act, string? about = null)
    {
        var (t1, t2) = (WordType<T1>.Get(), WordType<T2>.Get());
        var signature = Signatures.Call(name, act, t1.Spelling, t2.Spelling);
        return Add(Role.RunningAction, signature, about, call =>
            call->Progress = act(find(call->Agent), new(call->Action, call->Phase), t1.Take(call->Arguments),
                t2.Take(call->Arguments + 1)));
    }

    /// <inheritdoc cref="RunningAction(string, Func{TAgent, ActionCall, Progress}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> RunningAction<T1, T2, T3>(
        string name, Func<TAgent, ActionCall, T1, T2, T3, Progress> act, string? about = null)
    {
        var (t1, t2, t3) = (WordType<T1>.Get(), WordType<T2>.Get(), WordType<T3>.Get());
        var signature = Signatures.Call(name, act, t1.Spelling, t2.Spelling, t3.Spelling);
        return Add(Role.RunningAction, signature, about, call =>
            call->Progress = act(find(call->Agent), new(call->Action, call->Phase), t1.Take(call->Arguments),
                t2.Take(call->Arguments + 1), t3.Take(call->Arguments + 2)));
    }

    /// <inheritdoc cref="RunningAction(string, Func{TAgent, ActionCall, Progress}, string)"/>
    [Preserve]
    public Vocabulary<TAgent> RunningAction<T1, T2, T3, T4>(
        string name, Func<TAgent, ActionCall, T1, T2, T3, T4, Progress> act, string? about = null)
    {
        var (t1, t2, t3, t4) = (WordType<T1>.Get(), WordType<T2>.Get(), WordType<T3>.Get(), WordType<T4>.Get());
        var signature = Signatures.Call(name, act, t1.Spelling, t2.Spelling, t3.Spelling, t4.Spelling);
        return Add(Role.RunningAction, signature, about, call =>
            call->Progress = act(find(call->Agent), new(call->Action, call->Phase), t1.Take(call->Arguments),
                t2.Take(call->Arguments + 1), t3.Take(call->Arguments + 2), t4.Take(call->Arguments + 3)));
    }
}
