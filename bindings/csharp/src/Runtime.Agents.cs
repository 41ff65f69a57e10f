using Cunning.Interop;

namespace Cunning;

/// <summary>An agent to spawn with several brains, parameters or limits.</summary>
/// <param name="handle">Your game's own number for it.</param>
/// <param name="name">Others send it mail by this, which also decides its random numbers.</param>
/// <param name="brains">The names of 1 to 16 files that have been loaded.</param>
public sealed class AgentOptions(Handle handle, string name, params string[] brains)
{
    /// <summary>Its own values for a chart's variables, a fact that plans state, a lottery's <c>level</c>, and the like.</summary>
    public IDictionary<string, Value> Parameters { get; } = new Dictionary<string, Value>();

    /// <summary>The reasoning of one step, after which it goes on at its next. With 0 it is 1,000.</summary>
    public uint StepsATurn { get; set; }

    /// <summary>The work that one event or query may lead to before it counts as endless. With 0 the engine decides.</summary>
    public ulong EndlessAfter { get; set; }

    /// <summary>Roughly the bytes of beliefs or tuples that it may hold. With 0 the engine decides.</summary>
    public ulong MostMemory { get; set; }

    internal Handle Handle => handle;
    internal string Name => name;
    internal string[] Brains { get; } = brains ?? throw new ArgumentNullException(nameof(brains));
}

public sealed unsafe partial class Runtime
{
    /// <summary>Adds an agent with one brain, which starts at its first turn.</summary>
    /// <param name="agent">Your game's own number for it. No two living agents share this, or their name.</param>
    /// <param name="name">Others send it mail by this, which also decides its random numbers.</param>
    /// <param name="brain">The name of a file that has been loaded.</param>
    public void Spawn(Handle agent, string name, string brain)
    {
        using var call = Enter();
        Native.cunning_spawn(id, agent.Id, call.Text(name, nameof(name)), call.Text(brain, nameof(brain))).Check();
    }

    /// <summary>Adds an agent with several brains, parameters or limits.</summary>
    public void Spawn(AgentOptions agent)
    {
        _ = agent ?? throw new ArgumentNullException(nameof(agent));
        var parameters = agent.Parameters.Select(pair => (pair.Key, pair.Value)).ToArray();
        using var call = Enter();
        var native = new CunningAgent
        {
            Handle = agent.Handle,
            Name = call.Text(agent.Name, nameof(agent.Name)),
            Brains = call.Texts(agent.Brains, nameof(agent.Brains)),
            BrainCount = (uint)agent.Brains.Length,
            Parameters = call.Fields(parameters, nameof(agent.Parameters)),
            ParameterCount = (uint)parameters.Length,
            StepsATurn = agent.StepsATurn,
            EndlessAfter = agent.EndlessAfter,
            MostMemory = agent.MostMemory,
        };
        Native.cunning_spawn_agent(id, &native).Check();
    }

    /// <summary>Cancels an agent's running actions, and takes it out.</summary>
    public void Despawn(Handle agent)
    {
        using var call = Enter();
        Native.cunning_despawn(id, agent.Id).Check();
    }

    /// <summary>A new array of every agent's handle, in the order spawned.</summary>
    public Handle[] Agents()
    {
        using var call = Enter();
        Handle* agents;
        uint count;
        Native.cunning_agents(id, &agents, &count).Check();
        return new ReadOnlySpan<Handle>(agents, (int)count).ToArray();
    }

    /// <summary>Says whether the steps report an agent's decisions, with their reasons. That changes none of them.</summary>
    public void Explain(Handle agent, bool explains = true)
    {
        using var call = Enter();
        Native.cunning_explain(id, agent.Id, explains ? (byte)1 : (byte)0).Check();
    }

    /// <summary>A few words on what an agent's first brain is about, such as its states or its goals. It may be empty.</summary>
    public string Doing(Handle agent)
    {
        using var call = Enter();
        byte* doing;
        Native.cunning_doing(id, agent.Id, &doing).Check();
        return Read.Name(doing);
    }

    /// <summary>What has stopped one of an agent's brains, or null if nothing has.</summary>
    public string? Fault(Handle agent)
    {
        using var call = Enter();
        byte* fault;
        Native.cunning_fault(id, agent.Id, &fault).Check();
        return Read.OptionalText(fault);
    }

    /// <summary>Whether one of an agent's charts is in this state, at any depth.</summary>
    public bool IsIn(Handle agent, string state)
    {
        using var call = Enter();
        byte isIn;
        Native.cunning_is_in(id, agent.Id, call.Text(state, nameof(state)), &isIn).Check();
        return isIn != 0;
    }

    /// <summary>A variable of an agent's chart, or an entry of its tree's blackboard. A list or a record is JSON text.</summary>
    public Value Variable(Handle agent, string name)
    {
        using var call = Enter();
        CunningValue value;
        Native.cunning_variable(id, agent.Id, call.Text(name, nameof(name)), &value).Check();
        return Read.Value(&value);
    }
}
