using System.Runtime.InteropServices;

namespace Cunning.Interop;

/// <summary>
/// In Debian's build of Mono, the indexer of a read-only span, and what <c>fixed</c> calls on one, lack a modifier that .NET
/// Standard has, and so are not found. These take their place.
/// </summary>
internal static class Spans
{
    public static ref T At<T>(this ReadOnlySpan<T> span, int index) => ref span.Slice(index, 1).Start();

    public static ref T Start<T>(this ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);
}
