namespace Cunning.Interop;

internal enum Role : uint
{
    Fact,
    Calculation,
    Query,
    Percept,
    InstantAction,
    RunningAction,
    TermAction,
    Leaf,
    Decorator,
    Control,
    Event,
    Goal,
    Tuple,
    Choice,
    Naming,
}

internal enum OrderKind : uint
{
    AnswerParent,
    TickChild,
    HaltChild,
}

internal enum ShapeKind : uint
{
    Point,
    Path,
    Cone,
    Box,
    Label,
    Grid,
}
