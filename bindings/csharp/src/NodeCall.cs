using Cunning.Interop;

namespace Cunning;

/// <summary>Ticks a tree's leaf.</summary>
public delegate Progress LeafFunction<in TAgent>(TAgent me, NodeCall node);

/// <summary>Ticks a decorator or a control. It is called again after each child that it ticks or halts.</summary>
public delegate Order ParentFunction<in TAgent>(TAgent me, NodeCall node);

/// <summary>One call of a behaviour tree's node of your own.</summary>
public readonly unsafe ref struct NodeCall
{
    private readonly CunningCall* call;

    internal NodeCall(CunningCall* call) => this.call = call;

    /// <summary>Why it is called.</summary>
    public Phase Phase => call->Phase;

    /// <summary>The same from a leaf's start to its end. <see cref="Runtime.Finish"/> takes it.</summary>
    public ulong Id => call->Action;

    /// <summary>The seconds of game time since the tree started.</summary>
    public double Now => call->Node->Now;

    /// <summary>Its <c>name</c> in the tree, or else its kind.</summary>
    public string Label => Read.Name(call->Node->Label);

    /// <summary>Four numbers that a decorator or a control may change. They are 0 at first, and are saved with the agent.</summary>
    public Span<double> Memory => new(call->Node->Memory, 4);

    /// <summary>How many children it has.</summary>
    public int Children => (int)call->Node->Children;

    /// <summary>The child that it has just ticked or halted, from 0, or null at the start of a tick.</summary>
    public int? Child => call->Node->Child < 0 ? null : call->Node->Child;

    /// <summary>What that child answered.</summary>
    public Progress Answer => call->Node->Answer;

    /// <summary>
    /// Reads an input port, or writes an output port. A port holds nothing if the tree leaves it out, or if the leaf is
    /// being cancelled.
    /// </summary>
    public Value this[string port]
    {
        get
        {
            var ports = call->Node->Ports;
            for (var i = 0; i < call->Node->Count; i++)
                if (Read.Name(ports[i].Name) == port) return Read.Value(&ports[i].Value);
            return Phase == Phase.Cancel ? default : throw new KeyNotFoundException($"{Label} has no port `{port}`.");
        }
        set
        {
            using var scratch = new Scratch();
            var native = scratch.Value(value, nameof(value));
            Native.cunning_set_port(scratch.Text(port, nameof(port)), &native).Check();
        }
    }

    internal void Give(Order order)
    {
        call->Progress = order.Progress;
        call->Node->Order = order.Kind;
        call->Node->Child = order.Child;
    }
}

/// <summary>What a decorator or a control does next. A <see cref="Cunning.Progress"/> converts to the order to answer with it.</summary>
public readonly struct Order
{
    private Order(OrderKind kind, int child, Progress progress) => (Kind, Child, Progress) = (kind, child, progress);

    internal OrderKind Kind { get; }
    internal int Child { get; }
    internal Progress Progress { get; }

    /// <summary>Ends the tick with this answer. After success or failure, all the node's children are halted.</summary>
    public static implicit operator Order(Progress answer) => new(OrderKind.AnswerParent, -1, answer);

    /// <summary>Ticks a child, counted from 0.</summary>
    public static Order Tick(int child) => new(OrderKind.TickChild, child, Progress.Running);

    /// <summary>Halts a child, if that is running.</summary>
    public static Order Halt(int child) => new(OrderKind.HaltChild, child, Progress.Running);
}
