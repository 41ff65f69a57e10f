using Cunning.Interop;

namespace Cunning;

/// <summary>One entry in a draw. Several can share an option of the file, such as one <c>foe</c> for each target.</summary>
/// <param name="option">The file's option that weighs it.</param>
/// <param name="name">What is given if it wins.</param>
/// <param name="facts">These take the place of the game's facts while it is weighed.</param>
public readonly struct Ticket(string option, string name, params (string Name, Value Value)[] facts)
{
    internal string Option => option;
    internal string Name => name;
    internal ReadOnlySpan<(string Name, Value Value)> Facts => facts;
}

public sealed unsafe partial class Runtime
{
    /// <summary>
    /// Gives an agent an event for its next step, with up to four values, as in <c>Tell(bob, "hit", ("damage", 9))</c>.
    /// Each of its brains that can take it does, and it is an error if none can.
    /// </summary>
    public void Tell(Handle agent, string name, params (string Name, Value Value)[] data) =>
        Tell(agent, name, new ReadOnlySpan<(string, Value)>(data));

    /// <summary>Gives an agent an event whose values are in a buffer of your own, which makes no garbage.</summary>
    public void Tell(Handle agent, string name, ReadOnlySpan<(string Name, Value Value)> data)
    {
        using var call = Enter();
        Native.cunning_tell(id, agent.Id, call.Text(name, nameof(name)), call.Fields(data, nameof(data)), (uint)data.Length).Check();
    }

    /// <summary>
    /// Gives plans all that they perceive now, beside the percepts that have functions. Each is a term, or a string with its
    /// source.
    /// </summary>
    public void Perceive(Handle agent, params Value[] percepts) => Perceive(agent, new ReadOnlySpan<Value>(percepts));

    /// <summary>Gives plans all that they perceive now, from a buffer of your own.</summary>
    public void Perceive(Handle agent, ReadOnlySpan<Value> percepts)
    {
        using var call = Enter();
        Native.cunning_perceive(id, agent.Id, call.Values(percepts, nameof(percepts)), (uint)percepts.Length).Check();
    }

    /// <summary>Gives plans a goal: a term, or a string with its source.</summary>
    public void Adopt(Handle agent, Value goal)
    {
        using var call = Enter();
        var native = call.Value(goal, nameof(goal));
        Native.cunning_adopt(id, agent.Id, &native).Check();
    }

    /// <summary>Asks an agent's lottery, or its cases, for an option now. That is null if all are blocked.</summary>
    public string? Choose(Handle agent, string choice)
    {
        using var call = Enter();
        return Choose(agent, call.Text(choice, nameof(choice)), null, 0);
    }

    /// <summary>Has an agent's lottery draw among these tickets now, and gives the winner's name, or null if all are blocked.</summary>
    public string? Choose(Handle agent, string choice, ReadOnlySpan<Ticket> tickets)
    {
        using var call = Enter();
        var all = call.Array<CunningTicket>(tickets.Length);
        for (var i = 0; i < tickets.Length; i++)
        {
            var ticket = tickets.At(i);
            all[i] = new CunningTicket
            {
                Option = call.Text(ticket.Option, nameof(tickets)),
                Name = call.Text(ticket.Name, nameof(tickets)),
                Facts = call.Fields(ticket.Facts, nameof(tickets)),
                Count = (uint)ticket.Facts.Length,
            };
        }
        return Choose(agent, call.Text(choice, nameof(choice)), all, tickets.Length);
    }

    /// <summary>Says how the case that an agent keeps to turned out.</summary>
    public void Reward(Handle agent, double reward)
    {
        using var call = Enter();
        Native.cunning_reward(id, agent.Id, reward).Check();
    }

    /// <summary>Makes a request of an agent's tuple centre now.</summary>
    /// <param name="centre">The agent whose brain is the centre.</param>
    /// <param name="who">The name of whoever asks.</param>
    /// <param name="request">A term, or a string with its source, such as <c>in(token)</c>.</param>
    public Reply Request(Handle centre, string who, Value request)
    {
        using var call = Enter();
        var native = call.Value(request, nameof(request));
        CunningReply reply;
        Native.cunning_request(id, centre.Id, call.Text(who, nameof(who)), &native, &reply).Check();
        return new Reply(&reply);
    }

    /// <summary>Withdraws the requests of <paramref name="who"/> that are waiting in a centre.</summary>
    public void Withdraw(Handle centre, string who)
    {
        using var call = Enter();
        Native.cunning_withdraw(id, centre.Id, call.Text(who, nameof(who))).Check();
    }

    /// <summary>Ends a running action, by the id of its call, without waiting to be asked.</summary>
    /// <returns>False if the agent no longer wants that action.</returns>
    public bool Finish(Handle agent, ulong action, bool succeeded = true)
    {
        using var call = Enter();
        byte wasRunning;
        Native.cunning_finish(id, agent.Id, action, succeeded ? (byte)1 : (byte)0, &wasRunning).Check();
        return wasRunning != 0;
    }

    private string? Choose(Handle agent, byte* choice, CunningTicket* tickets, int count)
    {
        byte* option;
        Native.cunning_choose(id, agent.Id, choice, tickets, (uint)count, &option).Check();
        return option == null ? null : Read.Name(option);
    }
}
