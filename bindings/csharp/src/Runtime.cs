using System.Runtime.InteropServices;
using Cunning.Interop;

namespace Cunning;

/// <summary>
/// Hosts the brains of a game. The same seed, files and calls give the same run. Any thread may use it, one at a time, and
/// the game's functions are called on that thread. They must not call a runtime. A call that the library refuses throws
/// <see cref="CunningException"/>.
/// </summary>
public sealed unsafe partial class Runtime : IDisposable
{
    // The library reaches a callback by a weak handle. A strong one would keep a runtime that its own callback has captured.
    private readonly List<(object Target, GCHandle Weak)> callbacks = [];

    /// <summary>The library's handle, or 0 once it is freed.</summary>
    private uint id;

    /// <summary>The thread that is in a call, or 0.</summary>
    private int thread;

    /// <summary>Makes a runtime with no files and no agents.</summary>
    /// <param name="words">What its brains may read and do.</param>
    /// <param name="seed">Decides all their chances.</param>
    public Runtime(VocabularyBase words, ulong seed = 1)
    {
        using var vocabulary = Bind(words);
        uint made;
        Native.cunning_runtime_new(vocabulary.Id, seed, &made).Check();
        id = made;
    }

    /// <summary>Frees a runtime that was never disposed.</summary>
    ~Runtime()
    {
        // It is 0 if the library could not be loaded.
        if (id != 0) _ = Native.cunning_runtime_free(id);
        ForgetCallbacks();
    }

    /// <summary>The release of the native library, such as "0.1.0".</summary>
    public static string Version => Read.Text(Native.cunning_version());

    /// <summary>Frees it with all its agents, and calls none of the game's functions. To do so again does nothing.</summary>
    public void Dispose()
    {
        using var call = Enter(mayBeDisposed: true);
        Native.cunning_runtime_free(id).Check();
        id = 0;
        ForgetCallbacks();
        GC.SuppressFinalize(this);
    }

    /// <summary>
    /// Gives other words to the files that are loaded from now on and fit a pattern, such as <c>captain*.asl</c>. None of
    /// them may be a crowd's.
    /// </summary>
    public void AddKind(string name, VocabularyBase words, params string[] patterns)
    {
        _ = patterns ?? throw new ArgumentNullException(nameof(patterns));
        using var call = Enter();
        using var vocabulary = Bind(words);
        var all = call.Texts(patterns, nameof(patterns));
        Native.cunning_add_kind(id, call.Text(name, nameof(name)), all, (uint)patterns.Length, vocabulary.Id).Check();
    }

    /// <summary>Gives each agent its turn, in the order spawned, with so much game time passing.</summary>
    /// <returns>All that was said since the last step. If a function throws, that waits for the next step.</returns>
    public Report[] Step(double seconds)
    {
        using var call = Enter();
        CunningReports reports;
        Native.cunning_step(id, seconds, &reports).Check();
        return Read.Reports(reports);
    }

    /// <summary>Starts the agents that are new, and has all take what they have been told, with no time passing.</summary>
    public Report[] CatchUp()
    {
        using var call = Enter();
        CunningReports reports;
        Native.cunning_catch_up(id, &reports).Check();
        return Read.Reports(reports);
    }

    /// <summary>Its words, as the JSON that <c>cunning check --host</c> reads.</summary>
    public string Manifest()
    {
        using var call = Enter();
        byte* json;
        Native.cunning_manifest(id, &json).Check();
        return Read.Text(json);
    }

    /// <summary>
    /// Every agent, with its running actions and its unread mail. The bytes are the same in every language. They hold no
    /// files, so load those before you restore.
    /// </summary>
    public byte[] Save()
    {
        using var call = Enter();
        CunningBytes saved;
        Native.cunning_save(id, &saved).Check();
        return Read.Bytes(saved.Data, saved.Count);
    }

    /// <summary>Replaces every agent with those of a save. If the save is refused, the agents are as they were.</summary>
    /// <param name="saved">What <see cref="Save"/> gave.</param>
    /// <param name="remaps">The new handle of each entity that has got one, or nobody for one that is gone.</param>
    /// <returns>What was kept and dropped of the files that have been edited since.</returns>
    public string Restore(ReadOnlySpan<byte> saved, IReadOnlyDictionary<Handle, Handle>? remaps = null)
    {
        var pairs = remaps?.Select(pair => new CunningRemap { Saved = pair.Key, Now = pair.Value }).ToArray() ?? [];
        using var call = Enter();
        byte* summary;
        fixed (byte* data = &saved.Start())
        fixed (CunningRemap* changes = pairs)
            Native.cunning_restore(id, data, (uint)saved.Length, changes, (uint)pairs.Length, &summary).Check();
        return Read.Text(summary);
    }

    internal void Leave() => Volatile.Write(ref thread, 0);

    /// <summary>The library's own lock ends with its call, but what it lends must also be safe while it is copied.</summary>
    private Scratch Enter(bool mayBeDisposed = false)
    {
        var me = Environment.CurrentManagedThreadId;
        var other = Interlocked.CompareExchange(ref thread, me, 0);
        if (other == me) throw new CunningException(Status.InCallback, "this cannot be called from within a callback");
        if (other != 0) throw new CunningException(Status.Busy, "another thread is using this runtime");
        if (id != 0 || mayBeDisposed) return new Scratch(this);
        Leave();
        throw new ObjectDisposedException(nameof(Runtime));
    }

    private NativeVocabulary Bind(VocabularyBase words)
    {
        _ = words ?? throw new ArgumentNullException(nameof(words));
        var vocabulary = new NativeVocabulary(words.Strictness);
        try
        {
            foreach (var word in words.Words)
                word.DeclareIn(vocabulary.Id, word.Function is null ? IntPtr.Zero : Keep(word.Function));
            return vocabulary;
        }
        catch
        {
            vocabulary.Dispose();
            throw;
        }
    }

    private IntPtr Keep(object callback)
    {
        // The game's own finalizer may yet call the runtime, so the handle must outlast finalizers.
        var weak = GCHandle.Alloc(callback, GCHandleType.WeakTrackResurrection);
        callbacks.Add((callback, weak));
        return GCHandle.ToIntPtr(weak);
    }

    private void ForgetCallbacks()
    {
        foreach (var (_, weak) in callbacks) weak.Free();
        callbacks.Clear();
    }
}
