namespace Cunning;

/// <summary>Your game's own number for an entity. An agent is known by one.</summary>
/// <param name="id">Any number but the largest, which is <see cref="Nobody"/>.</param>
public readonly struct Handle(ulong id) : IEquatable<Handle>
{
    /// <summary>No entity. Brains know it as <c>null</c>. The default handle is not this, but entity 0.</summary>
    public static Handle Nobody => new(ulong.MaxValue);

    /// <summary>The number.</summary>
    public ulong Id { get; } = id;

    /// <summary>Whether it is <see cref="Nobody"/>.</summary>
    public bool IsNobody => Id == ulong.MaxValue;

    /// <summary>The handle with this number.</summary>
    public static implicit operator Handle(ulong id) => new(id);

    /// <summary>The handle with these 32 bits, so a negative id comes back the same from a cast to <c>int</c>.</summary>
    public static implicit operator Handle(int id) => new((uint)id);

    /// <summary>The id of a handle that was made from an <c>int</c>. Any larger one, and nobody, overflows.</summary>
    public static explicit operator int(Handle handle) => (int)checked((uint)handle.Id);

    /// <summary>Whether they are the same entity.</summary>
    public static bool operator ==(Handle left, Handle right) => left.Id == right.Id;

    /// <summary>Whether they are different entities.</summary>
    public static bool operator !=(Handle left, Handle right) => left.Id != right.Id;

    /// <inheritdoc/>
    public bool Equals(Handle other) => this == other;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Handle other && this == other;

    /// <inheritdoc/>
    public override int GetHashCode() => Id.GetHashCode();

    /// <summary>Its number, or <c>null</c> for nobody.</summary>
    public override string ToString() => IsNobody ? "null" : FormattableString.Invariant($"{Id}");
}
