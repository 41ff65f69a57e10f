using Cunning.Interop;

namespace Cunning;

/// <summary>Something for the studio to draw, in the game's own units.</summary>
public struct Shape
{
    private ShapeKind kind;
    private Vector3 first, second;
    private ReadOnlyMemory<Vector3> path;
    private float size, angle;
    private string? text;
    private uint colour;
    private Handle? agent;

    /// <summary>A disc or a ball.</summary>
    public static Shape Point(Vector3 at, float radius) => new() { kind = ShapeKind.Point, first = at, size = radius };

    /// <summary>Lines from each point to the next.</summary>
    public static Shape Path(ReadOnlyMemory<Vector3> points) => new() { kind = ShapeKind.Path, path = points };

    /// <summary>A field of view, which is <paramref name="angle"/> radians wide.</summary>
    public static Shape Cone(Vector3 apex, Vector3 direction, float angle, float reach) =>
        new() { kind = ShapeKind.Cone, first = apex, second = direction, angle = angle, size = reach };

    /// <summary>A rectangle or a block between two opposite corners.</summary>
    public static Shape Box(Vector3 from, Vector3 to) => new() { kind = ShapeKind.Box, first = from, second = to };

    /// <summary>Some text at a point.</summary>
    public static Shape Label(Vector3 at, string text) => new() { kind = ShapeKind.Label, first = at, text = text };

    /// <summary>Tiles between two opposite corners. The text has a line for each row, in which <c>#</c> is a filled tile.</summary>
    public static Shape Grid(Vector3 from, Vector3 to, string rows) =>
        new() { kind = ShapeKind.Grid, first = from, second = to, text = rows };

    /// <summary>A copy in this colour, as 0xRRGGBB. With 0 the studio chooses.</summary>
    public readonly Shape WithColour(uint rgb) => this with { colour = rgb };

    /// <summary>A copy on which a click selects this agent.</summary>
    public readonly Shape WithAgent(Handle selected) => this with { agent = selected };

    internal readonly string? Text => text;

    internal readonly int PointCount => kind switch
    {
        ShapeKind.Path => path.Length,
        ShapeKind.Point or ShapeKind.Label => 1,
        _ => 2,
    };

    /// <summary>Writes its points, for which there must be room.</summary>
    internal readonly unsafe CunningShape ToNative(Vector3* points, byte* nativeText)
    {
        ReadOnlySpan<Vector3> pair = stackalloc[] { first, second };
        (kind == ShapeKind.Path ? path.Span : pair[..PointCount]).CopyTo(new Span<Vector3>(points, PointCount));
        return new CunningShape
        {
            Kind = kind,
            Points = points,
            Count = (uint)PointCount,
            Size = size,
            Angle = angle,
            Text = nativeText,
            Colour = colour,
            Agent = agent.GetValueOrDefault(),
            HasAgent = agent is { IsNobody: false } ? (byte)1 : (byte)0,
        };
    }
}
