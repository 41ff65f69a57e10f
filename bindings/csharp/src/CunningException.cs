namespace Cunning;

/// <summary>How a call ended.</summary>
public enum Status
{
    /// <summary>It was done. No exception has this.</summary>
    Ok,
    /// <summary>A file has a mistake, or the call makes no sense as things stand, as for an agent that is not there.</summary>
    Refused,
    /// <summary>The library does not know the runtime.</summary>
    BadHandle,
    /// <summary>A value has the wrong type, or is out of range.</summary>
    BadArgument,
    /// <summary>Some text is not Unicode.</summary>
    BadText,
    /// <summary>The call came from one of the game's functions, while a brain was waiting for its answer.</summary>
    InCallback,
    /// <summary>Another thread is in a call on the same runtime.</summary>
    Busy,
    /// <summary>One of the game's functions failed. The call went on to its end, and the runtime is sound.</summary>
    CallbackFailed,
    /// <summary>Cunning has a fault of its own. The runtime can only be disposed.</summary>
    Panicked,
}

/// <summary>
/// Why a call failed. If one of the game's functions threw, <see cref="Exception.InnerException"/> is the first exception.
/// </summary>
public sealed class CunningException : Exception
{
    internal CunningException(Status status, string message, string? file = null, int line = 0, Exception? cause = null)
        : base(message, cause) => (Status, File, Line) = (status, file, line);

    /// <summary>What kind of failure it was.</summary>
    public Status Status { get; }

    /// <summary>The brain's file that it is about, if there is one.</summary>
    public string? File { get; }

    /// <summary>The line of that file, from 1, or else 0.</summary>
    public int Line { get; }
}
