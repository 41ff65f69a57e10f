using Cunning.Interop;

namespace Cunning;

/// <summary>What is recorded, and how much of it is kept.</summary>
public sealed class RecordOptions
{
    /// <summary>The bytes to keep, from 64 KiB to 256 MiB. With 0 it is 64 MiB. Past that the oldest are forgotten.</summary>
    public uint Memory { get; set; }

    /// <summary>How many brains are recorded at once. With 0 it is 10,000.</summary>
    public uint MostBrains { get; set; }

    /// <summary>A folder into which the recording is written when a fault stops a brain.</summary>
    public string? FaultFolder { get; set; }

    /// <summary>Facts to record at every step, read or not, so that an edit which reads them can be tried on the past.</summary>
    public IList<string> Always { get; } = [];
}

public sealed unsafe partial class Runtime
{
    /// <summary>Records all that each brain is told from now on, so that it can be run again with no game.</summary>
    /// <param name="game">The name that the studio shows.</param>
    /// <param name="options">What is recorded, and how much of it is kept.</param>
    public void Record(string game, RecordOptions? options = null)
    {
        options ??= new RecordOptions();
        var always = options.Always.ToArray();
        using var call = Enter();
        var native = new CunningRecordOptions
        {
            Game = call.Text(game, nameof(game)),
            Memory = options.Memory,
            MostBrains = options.MostBrains,
            FaultFolder = call.OptionalText(options.FaultFolder, nameof(options.FaultFolder)),
            Always = call.Texts(always, nameof(options.Always)),
            AlwaysCount = (uint)always.Length,
        };
        Native.cunning_record(id, &native).Check();
    }

    /// <summary>The contents of a <c>.recording</c> file with all that is still recorded, which <c>cunning replay</c> opens.</summary>
    public byte[] Recording()
    {
        using var call = Enter();
        CunningBytes recording;
        Native.cunning_recording(id, &recording).Check();
        return Read.Bytes(recording.Data, recording.Count);
    }

    /// <summary>Writes the <see cref="Recording"/> to a file. It replaces only an earlier recording.</summary>
    public void WriteRecording(string path)
    {
        using var call = Enter();
        Native.cunning_write_recording(id, call.Text(path, nameof(path))).Check();
    }

    /// <summary>
    /// Lets <c>cunning studio --attach PORT</c> show and rewind every brain, and send edits. It begins to record. Only a studio
    /// of the same user can attach.
    /// </summary>
    /// <param name="game">The name that the studio shows.</param>
    /// <param name="port">A port of 127.0.0.1, or 0 for any that is free.</param>
    /// <returns>The port that was taken.</returns>
    public int AttachStudio(string game, int port)
    {
        if (port is < 0 or > ushort.MaxValue) throw new ArgumentOutOfRangeException(nameof(port), port, "A port is from 0 to 65535.");
        using var call = Enter();
        ushort taken;
        Native.cunning_attach_studio(id, call.Text(game, nameof(game)), (ushort)port, &taken).Check();
        return taken;
    }

    /// <summary>
    /// Whether the studio wants the game to skip this frame, its step included. A game that asks before each frame can be
    /// paused and stepped, and stops at breakpoints. It is false while no studio is attached.
    /// </summary>
    public bool IsPaused()
    {
        using var call = Enter();
        byte isPaused;
        Native.cunning_is_paused(id, &isPaused).Check();
        return isPaused != 0;
    }

    /// <summary>
    /// Lets the studio fork the game: go back to an earlier tick, play on with edited brains, and then return. Both functions
    /// are called from <see cref="IsPaused"/>.
    /// </summary>
    /// <param name="save">Gives the bytes of your game's own world. It is called twice a second while the studio can attach.</param>
    /// <param name="load">Puts the world back as it was saved.</param>
    public void OfferSaves(Func<byte[]> save, Action<byte[]> load)
    {
        var saves = new WorldSaves(save ?? throw new ArgumentNullException(nameof(save)), load ?? throw new ArgumentNullException(nameof(load)));
        using var call = Enter();
        Native.cunning_offer_saves(id, Callbacks.Save, Callbacks.Load, Keep(saves)).Check();
    }

    /// <summary>Marks something that happened on the studio's timeline, such as "the alarm goes off".</summary>
    public void Mark(string what)
    {
        using var call = Enter();
        Native.cunning_mark(id, call.Text(what, nameof(what))).Check();
    }

    /// <summary>
    /// Has the studio draw these shapes from the next step on, in place of those of the same layer. It does nothing unless
    /// the runtime records.
    /// </summary>
    public void Draw(string layer, params Shape[] shapes) => Draw(layer, new ReadOnlySpan<Shape>(shapes));

    /// <summary>Has the studio draw the shapes in a buffer of your own, which makes no garbage.</summary>
    public void Draw(string layer, ReadOnlySpan<Shape> shapes)
    {
        using var call = Enter();
        var all = call.Array<CunningShape>(shapes.Length);
        for (var i = 0; i < shapes.Length; i++)
        {
            var shape = shapes.At(i);
            all[i] = shape.ToNative(call.Array<Vector3>(shape.PointCount), call.OptionalText(shape.Text, nameof(shapes)));
        }
        Native.cunning_draw(id, call.Text(layer, nameof(layer)), all, (uint)shapes.Length).Check();
    }
}
