using Cunning.Interop;
using Cunning.Linking;

namespace Cunning;

/// <summary>What becomes of a belief, a goal, a lottery or a tuple that neither its file nor the vocabulary declares.</summary>
public enum Strictness
{
    /// <summary>It is an error if it is a slip away from a known name, and else a warning.</summary>
    Misspellings,
    /// <summary>It is at most a warning.</summary>
    Lenient,
    /// <summary>It is an error.</summary>
    Closed,
}

/// <summary>A <see cref="Vocabulary{TAgent}"/> for any type of agent.</summary>
public abstract class VocabularyBase
{
    private protected VocabularyBase()
    {
    }

    /// <summary>How names that are not declared are treated.</summary>
    public Strictness Strictness { get; set; }

    internal List<Word> Words { get; } = [];
}

/// <summary>A vocabulary whose functions are given the agent's handle.</summary>
public sealed class Vocabulary() : Vocabulary<Handle>(static handle => handle);

/// <summary>
/// What brain files may read and do. Each method adds a word, in place of any of the same name and role, and returns the
/// vocabulary. Its <c>about</c> is a description for a designer. A runtime copies the words when it is made.
/// </summary>
/// <remarks>
/// A function may take and give <c>double</c>, <c>float</c>, <c>int</c>, <c>bool</c>, <c>string</c>, an enum,
/// <see cref="Vector3"/> and <see cref="Handle"/>. In a signature the types are <c>number</c>, <c>boolean</c>,
/// <c>string</c>, a choice such as <c>'walk' | 'run'</c>, <c>vector</c> and <c>handle</c>.
/// </remarks>
/// <typeparam name="TAgent">Your game's own object for an agent, which each function is given first.</typeparam>
public unsafe partial class Vocabulary<TAgent> : VocabularyBase
{
    private readonly Func<Handle, TAgent> find;

    /// <summary>Makes a vocabulary with no words.</summary>
    /// <param name="find">Gives the object of an agent. It is called before each function.</param>
    public Vocabulary(Func<Handle, TAgent> find) => this.find = find ?? throw new ArgumentNullException(nameof(find));

    /// <summary>A value that brains read by name, such as <c>health</c>.</summary>
    [Preserve]
    public Vocabulary<TAgent> Fact<T>(string name, Func<TAgent, T> read, string? about = null)
    {
        var type = WordType<T>.Get();
        Require(name, read);
        return Add(Role.Fact, $"{name}: {type.Spelling}", about, call => type.Give(read(find(call->Agent)), &call->Result));
    }

    /// <summary>
    /// A number fact for cases, with its usual range, and the weight that a difference of 1 has in the distance between
    /// two cases.
    /// </summary>
    public Vocabulary<TAgent> Feature(
        string name, float least, float most, float weight, Func<TAgent, double> read, string? about = null)
    {
        Require(name, read);
        Function function = call => call->Result.Number = read(find(call->Agent));
        return Add(new Word(Role.Fact, name, about, function) { Scale = (least, most, weight) });
    }

    /// <summary>
    /// A question of plans that has any number of answers, such as <c>near(Radius: number, out Who)</c>. An input with no
    /// type takes any term.
    /// </summary>
    public Vocabulary<TAgent> Query(string signature, QueryFunction<TAgent> answer, string? about = null)
    {
        Require(signature, answer);
        return Add(Role.Query, signature, about, call => answer(find(call->Agent), new Arguments(call), default));
    }

    /// <summary>A belief that plans read afresh at each step, such as <c>sees(Who, Distance)</c>.</summary>
    public Vocabulary<TAgent> Percept(string signature, PerceptFunction<TAgent> perceive, string? about = null)
    {
        Require(signature, perceive);
        return Add(Role.Percept, signature, about, call => perceive(find(call->Agent), default));
    }

    /// <summary>An action of plans that takes any terms, such as <c>note(Anything)</c>.</summary>
    public Vocabulary<TAgent> TermAction(string signature, TermActionFunction<TAgent> act, string? about = null)
    {
        Require(signature, act);
        return Add(Role.TermAction, signature, about, call =>
            call->Progress = act(find(call->Agent), new Arguments(call)) ? Progress.Succeeded : Progress.Failed);
    }

    /// <summary>A tree's leaf, such as <c>FindCover(within: number = 10, out place: vector)</c>.</summary>
    public Vocabulary<TAgent> Leaf(string signature, LeafFunction<TAgent> tick, string? about = null)
    {
        Require(signature, tick);
        return Add(Role.Leaf, signature, about, call => call->Progress = tick(find(call->Agent), new NodeCall(call)));
    }

    /// <summary>A tree's node with one child, such as <c>Twice()</c>.</summary>
    public Vocabulary<TAgent> Decorator(string signature, ParentFunction<TAgent> tick, string? about = null) =>
        Parent(Role.Decorator, signature, tick, about);

    /// <summary>A tree's node with any number of children, such as <c>Cycle()</c>.</summary>
    public Vocabulary<TAgent> Control(string signature, ParentFunction<TAgent> tick, string? about = null) =>
        Parent(Role.Control, signature, tick, about);

    /// <summary>An event that the game or another agent sends, such as <c>hit(damage: number)</c>.</summary>
    public Vocabulary<TAgent> Event(string signature, string? about = null) => Add(Role.Event, signature, about, null);

    /// <summary>A belief that <see cref="Runtime.Perceive(Handle, Value[])"/> or another agent gives, such as <c>hears(What)</c>.</summary>
    public Vocabulary<TAgent> Belief(string signature, string? about = null) => Add(Role.Percept, signature, about, null);

    /// <summary>A goal that the game or another agent gives, such as <c>guard(Place)</c>.</summary>
    public Vocabulary<TAgent> Goal(string signature, string? about = null) => Add(Role.Goal, signature, about, null);

    /// <summary>What is written to a tuple centre or read from one, such as <c>job(Who)</c>.</summary>
    public Vocabulary<TAgent> Tuple(string signature, string? about = null) => Add(Role.Tuple, signature, about, null);

    /// <summary>
    /// A lottery or a base of cases that the game asks, such as <c>tactic: 'charge' | 'hide'</c>. With a name alone, any
    /// option will do.
    /// </summary>
    public Vocabulary<TAgent> Choice(string signature, string? about = null) => Add(Role.Choice, signature, about, null);

    /// <summary>Says what explanations call an entity.</summary>
    public Vocabulary<TAgent> Naming(Func<Handle, string> name)
    {
        Require("", name);
        return Add(Role.Naming, "", null, call => StringType.Answer(name(call->Arguments->Handle)));
    }

    /// <summary>A fact that is the next column of <see cref="Runtime.StepCrowd"/>, such as <c>distance: number</c>.</summary>
    public Vocabulary<TAgent> CrowdFact(string signature, string? about = null) => Add(Role.Fact, signature, about, null);

    /// <summary>A <see cref="Feature"/> that is the next column of <see cref="Runtime.StepCrowd"/>.</summary>
    public Vocabulary<TAgent> CrowdFeature(string name, float least, float most, float weight, string? about = null) =>
        Add(new Word(Role.Fact, name, about, null) { Scale = (least, most, weight) });

    /// <summary>An action that is over at once, which <see cref="Runtime.StepCrowd"/> lists, such as <c>shout()</c>.</summary>
    public Vocabulary<TAgent> CrowdAction(string signature, string? about = null) =>
        Add(Role.InstantAction, signature, about, null);

    /// <summary>
    /// An action whose start and cancelling <see cref="Runtime.StepCrowd"/> lists, and which <see cref="Runtime.Finish"/>
    /// ends, such as <c>walkTo(place: vector)</c>.
    /// </summary>
    public Vocabulary<TAgent> CrowdRunningAction(string signature, string? about = null) =>
        Add(Role.RunningAction, signature, about, null);

    private static void Require(string signature, Delegate function)
    {
        _ = signature ?? throw new ArgumentNullException(nameof(signature));
        _ = function ?? throw new ArgumentNullException(nameof(function));
    }

    private Vocabulary<TAgent> Parent(Role role, string signature, ParentFunction<TAgent> tick, string? about)
    {
        Require(signature, tick);
        return Add(role, signature, about, call => new NodeCall(call).Give(tick(find(call->Agent), new NodeCall(call))));
    }

    private Vocabulary<TAgent> Add(Role role, string signature, string? about, Function? function) =>
        Add(new Word(role, signature, about, function));

    private Vocabulary<TAgent> Add(Word word)
    {
        // A mistake is thrown from the line that made it, and not later from the runtime's constructor.
        using var trial = new NativeVocabulary(Strictness);
        word.DeclareIn(trial.Id, IntPtr.Zero);
        Words.Add(word);
        return this;
    }
}
