using System.Runtime.InteropServices;
using System.Text;

namespace Cunning.Interop;

/// <summary>The native copies of one call's arguments. They are outside the managed heap, so they make no garbage.</summary>
internal unsafe ref struct Scratch
{
    private const int Deepest = 64;
    private const int MostParts = 1_000_000;

    /// <summary>Text is copied for each place that has it, so so many of its characters count as a part.</summary>
    private const int CharactersAPart = 32;
    private const int HeaderBytes = 16;

    private static readonly UTF8Encoding Strict = new(false, true);

    private readonly Runtime? owner;

    /// <summary>Each block starts with a pointer to the one before.</summary>
    private IntPtr last;
    private int parts;

    /// <summary>Also keeps the runtime, and so its callbacks and what it lends, until this is disposed.</summary>
    public Scratch(Runtime owner) => this.owner = owner;

    public void Dispose()
    {
        while (last != IntPtr.Zero)
        {
            var block = last;
            last = *(IntPtr*)block;
            Marshal.FreeHGlobal(block);
        }
        owner?.Leave();
    }

    /// <summary>Never null, even if it is empty.</summary>
    public T* Array<T>(int count) where T : unmanaged
    {
        var block = Marshal.AllocHGlobal(checked(HeaderBytes + count * sizeof(T)));
        *(IntPtr*)block = last;
        last = block;
        return (T*)(block + HeaderBytes);
    }

    public byte* Text(string? text, string name)
    {
        if (text is null) throw new ArgumentNullException(name);
        if (text.Contains('\0')) throw new ArgumentException("The text has a zero in it.", name);
        int count;
        try
        {
            count = Strict.GetByteCount(text);
        }
        catch (EncoderFallbackException error)
        {
            throw new ArgumentException("The text has half of a surrogate pair in it.", name, error);
        }
        var bytes = Array<byte>(count + 1);
        fixed (char* letters = text) Strict.GetBytes(letters, text.Length, bytes, count);
        bytes[count] = 0;
        return bytes;
    }

    public byte* OptionalText(string? text, string name) => text is null ? null : Text(text, name);

    public byte** Texts(ReadOnlySpan<string> texts, string name)
    {
        var all = (byte**)Array<IntPtr>(texts.Length);
        for (var i = 0; i < texts.Length; i++) all[i] = Text(texts.At(i), name);
        return all;
    }

    public CunningValue Value(in Value value, string name, int depth = 0)
    {
        parts += 1 + (value.Kind is ValueKind.Text or ValueKind.Term ? value.Text.Length / CharactersAPart : 0);
        if (depth > Deepest || parts > MostParts)
            throw new ArgumentException($"A term has at most {Deepest} levels and {MostParts} parts.", name);
        var native = new CunningValue { Type = value.Kind };
        switch (value.Kind)
        {
            case ValueKind.Number: native.Number = value.Number; break;
            case ValueKind.Boolean: native.Boolean = value.Boolean ? (byte)1 : (byte)0; break;
            case ValueKind.Vector: native.Vector = value.Vector; break;
            case ValueKind.Handle: native.Handle = value.Handle; break;
            case ValueKind.Text or ValueKind.Term: native.Text = Text(value.Text, name); break;
        }
        if (value.Kind is ValueKind.List or ValueKind.Term)
        {
            native.Items = Values(value.ItemArray, name, depth + 1);
            native.Count = (uint)value.ItemArray.Length;
        }
        return native;
    }

    public CunningValue* Values(ReadOnlySpan<Value> values, string name, int depth = 0)
    {
        var all = Array<CunningValue>(values.Length);
        for (var i = 0; i < values.Length; i++) all[i] = Value(values.At(i), name, depth);
        return all;
    }

    public CunningField* Fields(ReadOnlySpan<(string Name, Value Value)> fields, string name)
    {
        var all = Array<CunningField>(fields.Length);
        for (var i = 0; i < fields.Length; i++)
            all[i] = new CunningField { Name = Text(fields.At(i).Name, name), Value = Value(fields.At(i).Value, name) };
        return all;
    }

    public CunningFile* Files(ReadOnlySpan<BrainFile> files, string name)
    {
        var all = Array<CunningFile>(files.Length);
        for (var i = 0; i < files.Length; i++)
            all[i] = new CunningFile { Name = Text(files.At(i).Name, name), Text = Text(files.At(i).Text, name) };
        return all;
    }
}
