namespace Cunning;

/// <summary>What a <see cref="Value"/> holds.</summary>
public enum ValueKind
{
    /// <summary>Nothing. Where a handle is wanted it is nobody.</summary>
    None,
    /// <summary>A number. Where a handle is declared, a whole one will do for it.</summary>
    Number,
    /// <summary>True or false.</summary>
    Boolean,
    /// <summary>A string, which in a term is an atom. Brains keep each for ever, so use them for names and not for chat.</summary>
    Text,
    /// <summary>Three floats.</summary>
    Vector,
    /// <summary>An entity, or nobody.</summary>
    Handle,
    /// <summary>Some items. Only plans and reactions have lists and terms.</summary>
    List,
    /// <summary>A name with arguments, such as <c>sees(orc, 3)</c>.</summary>
    Term,
}

/// <summary>
/// Whatever passes between a game and a brain where no C# type is declared. A number, a bool, a string, a vector or a
/// handle converts to one. To read it as another kind than it is throws <see cref="InvalidCastException"/>.
/// </summary>
public readonly struct Value : IEquatable<Value>
{
    /// <summary>Of a number, a boolean or a handle.</summary>
    private readonly long bits;
    private readonly Vector3 vector;
    private readonly string? text;
    private readonly Value[]? items;

    internal Value(ValueKind kind, string? text, Value[]? items) => (Kind, this.text, this.items) = (kind, text, items);

    private Value(ValueKind kind, long bits, Vector3 vector = default) => (Kind, this.bits, this.vector) = (kind, bits, vector);

    /// <summary>What it holds. The default value holds nothing.</summary>
    public ValueKind Kind { get; }

    /// <summary>Its number.</summary>
    public double Number => Kind == ValueKind.Number ? BitConverter.Int64BitsToDouble(bits) : throw IsNot("a number");

    /// <summary>Its truth.</summary>
    public bool Boolean => Kind == ValueKind.Boolean ? bits != 0 : throw IsNot("a boolean");

    /// <summary>Its string, or a term's name.</summary>
    public string Text => text ?? throw IsNot("a string or a term");

    /// <summary>Its vector.</summary>
    public Vector3 Vector => Kind == ValueKind.Vector ? vector : throw IsNot("a vector");

    /// <summary>Its handle.</summary>
    public Handle Handle => Kind == ValueKind.Handle ? (ulong)bits : throw IsNot("a handle");

    /// <summary>A list's items, or a term's arguments.</summary>
    public IReadOnlyList<Value> Items => ItemArray;

    internal Value[] ItemArray => items ?? throw IsNot("a list or a term");

    /// <summary>A number.</summary>
    public static implicit operator Value(double number) => new(ValueKind.Number, BitConverter.DoubleToInt64Bits(number));

    /// <summary>A boolean.</summary>
    public static implicit operator Value(bool truth) => new(ValueKind.Boolean, truth ? 1 : 0);

    /// <summary>A string, or nothing for null.</summary>
    public static implicit operator Value(string? text) => text is null ? default : new(ValueKind.Text, text, null);

    /// <summary>A vector.</summary>
    public static implicit operator Value(Vector3 vector) => new(ValueKind.Vector, 0, vector);

    /// <summary>A handle.</summary>
    public static implicit operator Value(Handle handle) => new(ValueKind.Handle, (long)handle.Id);

    /// <summary>Whether they hold the same.</summary>
    public static bool operator ==(Value left, Value right) => left.Equals(right);

    /// <summary>Whether they differ.</summary>
    public static bool operator !=(Value left, Value right) => !left.Equals(right);

    /// <summary>A list, for plans and reactions.</summary>
    public static Value List(params Value[] items) => new(ValueKind.List, null, Copy(items, nameof(items)));

    /// <summary>A term, such as <c>Value.Term("sees", "orc", 3)</c> for <c>sees(orc, 3)</c>.</summary>
    public static Value Term(string name, params Value[] arguments) =>
        new(ValueKind.Term, name ?? throw new ArgumentNullException(nameof(name)), Copy(arguments, nameof(arguments)));

    /// <inheritdoc/>
    public bool Equals(Value other) => Kind == other.Kind && Kind switch
    {
        ValueKind.Number => Number.Equals(other.Number),
        ValueKind.List or ValueKind.Term => text == other.text && Items.SequenceEqual(other.Items),
        _ => bits == other.bits && vector.Equals(other.vector) && text == other.text,
    };

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Value other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => Kind == ValueKind.Number ? Number.GetHashCode() : HashCode.Combine(Kind, bits, vector, text);

    /// <summary>Much as plans write it, for a log.</summary>
    public override string ToString() => Kind switch
    {
        ValueKind.Number => FormattableString.Invariant($"{Number}"),
        ValueKind.Boolean => Boolean ? "true" : "false",
        ValueKind.Text => Text,
        ValueKind.Vector => FormattableString.Invariant($"vec({vector.X}, {vector.Y}, {vector.Z})"),
        ValueKind.Handle when !Handle.IsNobody => $"handle({Handle})",
        ValueKind.List => $"[{string.Join(", ", items)}]",
        ValueKind.Term => $"{text}({string.Join(", ", items)})",
        _ => "null",
    };

    // A copy cannot be changed later, so no value contains itself.
    private static Value[] Copy(Value[] values, string name) => (Value[])(values ?? throw new ArgumentNullException(name)).Clone();

    private InvalidCastException IsNot(string wanted) => new($"The value `{this}` is not {wanted}.");
}
