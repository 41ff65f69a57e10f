using System.Collections.Concurrent;
using System.Text;

namespace Cunning.Interop;

/// <summary>Copies what the library lends.</summary>
internal static unsafe class Read
{
    private const int LongestName = 128;
    private const int MostNames = 4096;

    private static readonly ConcurrentDictionary<long, string> ByAddress = new();

    [ThreadStatic]
    private static Dictionary<long, string>? byHash;

    public static string Text(byte* text) => Encoding.UTF8.GetString(text, Length(text));

    public static string? OptionalText(byte* text) => text == null ? null : Text(text);

    /// <summary>For text that lasts as long as the process, such as a typed argument.</summary>
    public static string Lasting(byte* text) => ByAddress.GetOrAdd((long)text, static address => Text((byte*)address));

    /// <summary>For short text that is likely to come again, such as an option, and so should not be garbage each time.</summary>
    public static string Name(byte* text)
    {
        var length = Length(text);
        if (length > LongestName) return Text(text);
        var buffer = stackalloc char[LongestName];
        var letters = new Span<char>(buffer, Encoding.UTF8.GetChars(text, length, buffer, LongestName));
        long hash = 0;
        foreach (var letter in letters) hash = hash * 1_000_003 + letter;
        byHash ??= [];
        if (byHash.TryGetValue(hash, out var known) && letters.SequenceEqual(known.AsSpan())) return known;
        if (byHash.Count == MostNames) byHash.Clear();
        return byHash[hash] = new string(letters);
    }

    public static Value Value(CunningValue* value) => value->Type switch
    {
        ValueKind.Number => value->Number,
        ValueKind.Boolean => value->Boolean != 0,
        ValueKind.Text => Name(value->Text),
        ValueKind.Vector => value->Vector,
        ValueKind.Handle => value->Handle,
        ValueKind.List => new Value(ValueKind.List, null, Items(value)),
        ValueKind.Term => new Value(ValueKind.Term, Name(value->Text), Items(value)),
        _ => default(Value),
    };

    public static byte[] Bytes(byte* data, uint count) => new ReadOnlySpan<byte>(data, checked((int)count)).ToArray();

    public static Report[] Reports(CunningReports reports)
    {
        if (reports.Count == 0) return [];
        var all = new Report[reports.Count];
        for (var i = 0; i < all.Length; i++) all[i] = new Report(reports.Items + i);
        return all;
    }

    private static Value[] Items(CunningValue* value)
    {
        var items = new Value[value->Count];
        for (var i = 0; i < items.Length; i++) items[i] = Value(value->Items + i);
        return items;
    }

    private static int Length(byte* text)
    {
        var length = 0;
        while (text[length] != 0) length++;
        return length;
    }
}
