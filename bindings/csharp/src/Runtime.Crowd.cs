using Cunning.Interop;

namespace Cunning;

/// <summary>One action of a crowd's step.</summary>
public unsafe struct CrowdAction
{
    private const int Cells = 12;

#pragma warning disable CS0649 // These are the header's CunningAction, which the library fills in.
    private readonly Handle agent;
    private readonly ulong id;
    private readonly uint word;
    private readonly Phase phase;
    private fixed double arguments[Cells];
#pragma warning restore CS0649

    /// <summary>Whose it is.</summary>
    public readonly Handle Agent => agent;

    /// <summary>Of an action that runs, for <see cref="Runtime.Finish"/>.</summary>
    public readonly ulong Id => id;

    /// <summary>Its place among the vocabulary's crowd actions, in the order declared, from 0.</summary>
    public readonly int Word => (int)word;

    /// <summary>Whether it starts or is cancelled.</summary>
    public readonly Phase Phase => phase;

    /// <summary>One of the numbers that hold its arguments, which are written as a row of facts is.</summary>
    public readonly double this[int cell] => (uint)cell < Cells ? arguments[cell] : throw new ArgumentOutOfRangeException(nameof(cell));

    /// <summary>The vector whose three numbers start at this cell.</summary>
    public readonly Vector3 VectorAt(int cell) => new((float)this[cell], (float)this[cell + 1], (float)this[cell + 2]);

    /// <summary>The handle in this cell.</summary>
    public readonly Handle HandleAt(int cell) => this[cell] < 0 ? Handle.Nobody : (ulong)this[cell];
}

public sealed unsafe partial class Runtime
{
    // A span of the library's own array could outlive it.
    private CrowdAction[] crowdActions = [];

    /// <summary>As <see cref="Step"/>, for a vocabulary that has crowd facts or crowd actions.</summary>
    /// <param name="seconds">The game time that passes.</param>
    /// <param name="agents">Whose row is whose. It is quickest if they are in the order spawned.</param>
    /// <param name="facts">
    /// A row for each agent, with the crowd facts in the order declared. A vector is three numbers, a boolean 0 or 1, a
    /// handle its number or -1 for nobody, and a string its place among its choices, from 0.
    /// </param>
    /// <param name="reports">All that was said since the last step.</param>
    /// <returns>The actions since the last step, in the order in which brains asked. The next step overwrites them.</returns>
    public Span<CrowdAction> StepCrowd(
        double seconds, ReadOnlySpan<Handle> agents, ReadOnlySpan<double> facts, out Report[] reports)
    {
        using var call = Enter();
        CunningActions actions;
        CunningReports said;
        fixed (Handle* rows = &agents.Start())
        fixed (double* cells = &facts.Start())
            Native.cunning_step_crowd(id, seconds, rows, (uint)agents.Length, cells, (uint)facts.Length, &actions, &said).Check();
        reports = Read.Reports(said);
        var count = (int)actions.Count;
        if (count > crowdActions.Length) crowdActions = new CrowdAction[Math.Max(count, 2 * crowdActions.Length)];
        new ReadOnlySpan<CrowdAction>(actions.Items, count).CopyTo(crowdActions);
        return crowdActions.AsSpan(0, count);
    }
}
